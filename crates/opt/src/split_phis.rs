//! Replaces a `Phi` or a `Select` of a struct or an array with one for each part, so that parts fold and die alone.

use hlslc_ir::{Builder, Effect, Function, Op, Pool, Type, TypeKind, Types, Value};
use rustc_hash::FxHashMap;

use crate::shape::{Values, holds_resource};

/// A longer array is more likely to be indexed dynamically than taken apart.
const LONGEST_ARRAY: u32 = 32;
/// Nothing with more parts than this, at all depths, is split.
const MOST_LEAVES: u32 = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Split {
    /// Before a function is simplified, an array's `Phi` may prove to have one value, which is better indexed whole.
    Structs,
    All,
}

#[inline]
fn is_split(types: &Types, split: Split, ty: Type) -> bool {
    let is_candidate = match types.kind(ty) {
        TypeKind::Struct(_) => true,
        TypeKind::Array(element, length) if split == Split::All => {
            length <= LONGEST_ARRAY || holds_resource(types, element)
        }
        _ => false,
    };
    is_candidate && leaf_count(types, ty) <= MOST_LEAVES
}

fn leaf_count(types: &Types, ty: Type) -> u32 {
    match types.kind(ty) {
        TypeKind::Struct(id) => {
            types.structure(id).members.iter().fold(0, |sum, member| sum.saturating_add(leaf_count(types, member.ty)))
        }
        TypeKind::Array(element, length) if length <= LONGEST_ARRAY || holds_resource(types, element) => {
            length.saturating_mul(leaf_count(types, element).max(1))
        }
        _ => 1,
    }
}

/// Says whether anything changed.
pub fn split_phis(function: &mut Function, pool: &mut Pool, split: Split) -> bool {
    if !function
        .insts
        .iter()
        .any(|inst| matches!(inst.op, Op::Phi | Op::Select) && is_split(&pool.types, split, inst.ty))
    {
        return false;
    }
    let mut out = Builder::new(pool, function.without_body());
    let mut map: Vec<Value> = Vec::with_capacity(function.insts.len());
    let (mut entry_values, mut args, mut phis) = (FxHashMap::default(), Vec::new(), Vec::new());
    let brackets = function.brackets();
    while let Some(inst) = function.insts.get(map.len()) {
        let value = Value::at(map.len());
        out.function.copy_records(function, value, &map);
        if inst.op.effect() != Effect::Control && !matches!(inst.op, Op::Select) {
            map.push(out.function.push_copy(function, inst, &map));
            continue;
        }
        args.clear();
        args.extend(function.args(value).iter().map(|&arg| arg.mapped(&map)));
        (out.span, out.precise) = (inst.span, inst.precise);
        match inst.op {
            Op::Select if is_split(&out.pool.types, split, inst.ty) => {
                let (a, b) = (leaves(&mut out, split, &args[1..2]), leaves(&mut out, split, &args[2..]));
                let chosen: Vec<Value> = a.iter().zip(b).map(|(&a, b)| out.select(args[0], a, b)).collect();
                map.push(assemble(&mut out, split, inst.ty, &mut chosen.into_iter()));
                continue;
            }
            Op::Exit | Op::Repeat | Op::Fallthrough => {
                let given = leaves(&mut out, split, &args[1..]);
                args.truncate(1);
                args.extend(given);
            }
            // What the `Phi`s of a loop or a case start with must be taken apart before the construct opens.
            Op::Loop(_) | Op::Switch(_) => {
                let mut marker = value;
                while !matches!(function.inst(marker).op, Op::End) {
                    let first: Vec<_> = function.phis_after(marker).map(|p| function.args(p)[0].mapped(&map)).collect();
                    entry_values.insert(marker, leaves(&mut out, split, &first));
                    marker = Value::at(brackets[marker.index()] as usize);
                }
            }
            _ => {}
        }
        map.push(out.emit(inst.op, inst.ty, &args));
        if matches!(inst.op, Op::Loop(_) | Op::Case { .. } | Op::End) {
            let types = || function.phis_after(value).map(|phi| function.inst(phi).ty);
            let mut first = entry_values.remove(&value).unwrap_or_default().into_iter();
            types().for_each(|ty| add_phis(&mut out, split, ty, &mut first, &mut phis));
            let mut phis = phis.drain(..);
            map.extend(types().map(|ty| assemble(&mut out, split, ty, &mut phis)));
        }
    }
    *function = out.function;
    true
}

fn leaves(out: &mut Builder, split: Split, values: &[Value]) -> Values {
    if !values.iter().any(|&value| is_split(&out.pool.types, split, out.type_of(value))) {
        return Values::from_slice(values);
    }
    let mut pending: Values = values.iter().rev().copied().collect();
    let mut found = Values::new();
    while let Some(value) = pending.pop() {
        if is_split(&out.pool.types, split, out.type_of(value)) {
            pending.extend(out.parts(value).into_iter().rev());
        } else {
            found.push(value);
        }
    }
    found
}

fn add_phis(out: &mut Builder, split: Split, ty: Type, first: &mut impl Iterator<Item = Value>, phis: &mut Vec<Value>) {
    if !is_split(&out.pool.types, split, ty) {
        return phis.push(out.emit(Op::Phi, ty, first.next().as_slice()));
    }
    for index in 0..out.pool.types.part_count(ty).unwrap_or(0) {
        add_phis(out, split, out.pool.types.part(ty, index), first, phis);
    }
}

fn assemble(out: &mut Builder, split: Split, ty: Type, leaves: &mut impl Iterator<Item = Value>) -> Value {
    if !is_split(&out.pool.types, split, ty) {
        return leaves.next().unwrap_or(Value::NONE);
    }
    let count = out.pool.types.part_count(ty).unwrap_or(0);
    let parts: Values = (0..count).map(|index| assemble(out, split, out.pool.types.part(ty, index), leaves)).collect();
    out.construct(ty, &parts)
}
