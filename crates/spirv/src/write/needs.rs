//! Which instructions are written. Several in the IR often become one in SPIR-V, and then the rest are left out.

use hlslc_ir::{Binary, Effect, Function, Op, Pool, Value};

use super::binary::Words;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    Nothing,
    /// A pointer that only longer pointers start from, and which becomes part of their access chains.
    Path,
    Result,
}

pub fn find(function: &Function, pool: &Pool) -> Vec<Need> {
    let mut needs = vec![Need::Nothing; function.insts.len()];
    for value in function.values().rev() {
        let op = function.inst(value).op;
        let stays = matches!(op.effect(), Effect::Write | Effect::Control) && op != Op::Variable;
        if !stays && needs[value.index()] == Need::Nothing {
            continue;
        }
        if stays {
            needs[value.index()] = Need::Result;
        }
        let mut raise = |arg: Value, need: Need| {
            if !arg.is_constant() {
                needs[arg.index()] = need.max(needs[arg.index()]);
            }
        };
        let args = function.args(value);
        match op {
            Op::Access => {
                raise(args[0], Need::Path);
                raise(args[1], Need::Result);
            }
            Op::Extract(_) => raise(extraction(function, value).0, Need::Result),
            Op::Interpolate(_) => {
                raise(interpolant(function, value).unwrap_or(args[0]), Need::Result);
                args[1..].iter().for_each(|&arg| raise(arg, Need::Result));
            }
            _ => match scaled_vector(function, pool, value) {
                Some(factors) => factors.into_iter().for_each(|arg| raise(arg, Need::Result)),
                None => args.iter().for_each(|&arg| raise(arg, Need::Result)),
            },
        }
    }
    needs
}

/// The composite at the start of a chain of `Extract`, and the indices from there.
pub fn extraction(function: &Function, mut value: Value) -> (Value, Words) {
    let mut indices = Words::new();
    while let Some((Op::Extract(index), args)) = function.definition(value) {
        indices.push(index);
        value = args[0];
    }
    indices.reverse();
    (value, indices)
}

/// The pointer that the operand of an `Interpolate` was loaded from.
pub fn interpolant(function: &Function, value: Value) -> Option<Value> {
    match function.definition(function.args(value)[0])? {
        (Op::Load, &[pointer]) => Some(pointer),
        _ => None,
    }
}

/// The vector and the scalar, if the value is a float vector times one scalar in every component.
pub fn scaled_vector(function: &Function, pool: &Pool, value: Value) -> Option<[Value; 2]> {
    let (Op::Binary(Binary::Multiply), &[left, right]) = function.definition(value)? else { return None };
    function.type_of(pool, value).as_vector().filter(|&(scalar, length)| scalar.is_float() && length > 1)?;
    let repeated = |vector| match function.definition(vector)? {
        (Op::Construct, parts) if parts.iter().all(|&part| part == parts[0]) => Some(parts[0]),
        _ => None,
    };
    repeated(right).map(|scalar| [left, scalar]).or_else(|| Some([right, repeated(left)?]))
}
