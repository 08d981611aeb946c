//! Zeroes a large array with a loop, for a target that would otherwise need a store for each scalar.

use hlslc_interface::{BranchHint, LoopHint};
use hlslc_ir::{Binary, Builder, Compare, Function, Op, Pool, Space, Type, TypeKind, Value, rewrite};

use crate::shape::scalar_count;

/// Up to this many scalars are stored one by one.
const MOST_STORES: u32 = 128;

pub fn zero_large_arrays_in_loops(function: &mut Function, pool: &mut Pool) {
    let is_large_zero = |function: &Function, pool: &Pool, op, args: &[Value]| {
        matches!(op, Op::Store)
            && pool.constant(args[1]) == Some(&hlslc_ir::Constant::Zero)
            && pool.types.as_pointer(function.type_of(pool, args[0])).is_some_and(|(space, ty)| {
                matches!(space, Space::Function | Space::Private) && scalar_count(&pool.types, ty) > MOST_STORES
            })
    };
    if function.values().any(|value| is_large_zero(function, pool, function.inst(value).op, function.args(value))) {
        rewrite(function, pool, |out, inst, args| {
            is_large_zero(&out.function, out.pool, inst.op, args).then(|| {
                zero(out, args[0]);
                Value::NONE
            })
        });
    }
}

fn zero(out: &mut Builder, pointer: Value) {
    let ty = out.pointer_type(pointer).1;
    match (out.pool.types.kind(ty), out.pool.types.part_count(ty)) {
        (TypeKind::Array(_, length), _) if scalar_count(&out.pool.types, ty) > MOST_STORES => {
            zero_elements(out, pointer, length);
        }
        (TypeKind::Struct(_), Some(count)) => (0..count).for_each(|index| {
            let member = out.access_at(pointer, index);
            zero(out, member);
        }),
        _ => {
            let zero = out.pool.zero(ty);
            out.store(pointer, zero);
        }
    }
}

fn zero_elements(out: &mut Builder, array: Value, length: u32) {
    let first = out.pool.u32(0);
    let header = out.emit_void(Op::Loop(LoopHint::Keep), &[]);
    let index = out.emit(Op::Phi, Type::U32, &[first]);
    let element = out.access(array, index);
    zero(out, element);
    let next = out.binary_with(Binary::Add, index, 1.0);
    let goes_on = out.compare_with(Compare::Less, next, length.into());
    let test = out.emit_void(Op::If(BranchHint::None), &[goes_on]);
    for (target, marker) in [(test, Op::Else), (header, Op::End)] {
        out.exit(target, &[]);
        out.emit_void(marker, &[]);
    }
    out.emit_void(Op::Repeat, &[header, next]);
    out.emit_void(Op::End, &[]);
}
