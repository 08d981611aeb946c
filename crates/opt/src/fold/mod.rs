//! Evaluates operations whose operands are all constants.

mod number;
mod packing;
mod scalar;
mod vector;

use hlslc_ir::{Binary, Constant, Effect, Math, Op, Pool, Type, Value};

use crate::shape::{Values, constant_index, is_per_component};
use number::Number;

/// A longer constant array is not copied to change one element.
const LONGEST_COPY: u32 = 64;

/// Whether [`fold`] may succeed for this operation.
pub fn is_foldable(op: Op) -> bool {
    match op {
        Op::Access | Op::Dereference { .. } | Op::Contents | Op::RawPointer | Op::TexelPointer => false,
        Op::SpecConstant(_) | Op::IsResident | Op::Target(_) => false,
        _ => op.effect() == Effect::Pure,
    }
}

/// The result, unless the operation is undefined for these constants or devices may differ on it.
pub fn fold(pool: &mut Pool, op: Op, ty: Type, args: &[Value]) -> Option<Value> {
    match op {
        Op::Precise | Op::NonUniform => Some(args[0]),
        Op::Construct => Some(pool.composite(ty, args)),
        Op::Extract(index) => pool.constant_part(args[0], index),
        Op::ExtractDynamic => {
            let index = if pool.is_undefined(args[1]) { pool.u32(0) } else { args[1] };
            pool.constant_part(args[0], constant_index(pool, pool.constant_type(args[0]), index)?)
        }
        Op::Insert(index) => {
            let count = pool.types.part_count(ty).filter(|&count| count <= LONGEST_COPY)?;
            let mut parts = (0..count).map(|part| pool.constant_part(args[0], part)).collect::<Option<Values>>()?;
            parts[index as usize] = args[1];
            Some(pool.composite(ty, &parts))
        }
        Op::Shuffle(pattern) => {
            let first = pool.constant_type(args[0]).lanes();
            let pick = |&at: &u8| {
                pool.constant_part(args[usize::from(at >= first)], (if at < first { at } else { at - first }).into())
            };
            let parts = pattern[..ty.lanes().into()].iter().map(pick).collect::<Option<Values>>()?;
            Some(pool.composite(ty, &parts))
        }
        Op::Select if pool.holds_unset(args[0]) => None,
        Op::Select if pool.constant_type(args[0]) == Type::BOOL => {
            Some(args[if args[0] == Value::TRUE { 1 } else { 2 }])
        }
        _ if is_per_component(op) => per_component(pool, op, ty, args),
        Op::Math(Math::Dot) | Op::Formula(_) => vector::fold(pool, op, ty, args),
        Op::Packing(packing) => packing::fold(pool, packing, ty, args),
        _ => None,
    }
}

fn per_component(pool: &mut Pool, op: Op, ty: Type, args: &[Value]) -> Option<Value> {
    let (scalar, lanes) = ty.as_vector()?;
    let mut results = [Value::NONE; 4];
    for (lane, result) in (0..).zip(&mut results[..lanes.into()]) {
        let mut parts = [Value::NONE; 3];
        for (part, &arg) in parts.iter_mut().zip(args) {
            *part = if lanes == 1 { arg } else { pool.constant_part(arg, lane).unwrap_or(arg) };
        }
        let parts = parts.get(..args.len())?;
        *result = if matches!(op, Op::Select) {
            parts[if parts[0] == Value::TRUE { 1 } else { 2 }]
        } else if keeps_undefined(op) && parts.iter().any(|&part| pool.is_undefined(part)) {
            pool.undefined(Type::scalar(scalar))
        } else {
            let mut numbers = [Number::bool(false); 3];
            for (number, &part) in numbers.iter_mut().zip(parts) {
                *number = Number::of(pool, part)?;
            }
            scalar::fold(op, scalar, &numbers[..parts.len()])?.intern(pool)
        };
    }
    Some(if lanes == 1 { results[0] } else { pool.composite(ty, &results[..lanes.into()]) })
}

/// Whether an undefined operand can give any result. For other operations it is taken to be zero.
fn keeps_undefined(op: Op) -> bool {
    matches!(op, Op::Binary(Binary::Add | Binary::Subtract | Binary::Xor) | Op::Negate | Op::Not | Op::Bitcast)
}

/// The scalar in every defined component of a constant scalar or vector.
#[inline(always)]
pub fn splat_of(pool: &Pool, value: Value) -> Option<Value> {
    match pool.constant(value)? {
        Constant::Scalar(_) => Some(value),
        composite => splat_in(pool, value, composite),
    }
}

fn splat_in(pool: &Pool, value: Value, constant: &Constant) -> Option<Value> {
    match constant {
        Constant::Composite(parts) if pool.constant_type(value).lanes() > 1 => {
            let mut defined = parts.iter().filter(|&&part| !pool.is_undefined(part));
            let first = *defined.next()?;
            defined.all(|&part| part == first).then_some(first)
        }
        _ => None,
    }
}
