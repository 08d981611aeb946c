//! Removes accesses to variables at a constant index that is out of range: a load gives zero, and a store does nothing.
//!
//! Folding can leave one where the code never runs, and the validator refuses it.

use hlslc_ir::{Function, Module, Op, Pool, Value, rewrite};

fn is_outside(function: &Function, pool: &Pool, mut pointer: Value) -> bool {
    while let Some((Op::Access, &[base, index])) = function.definition(pointer) {
        let whole = pool.types.as_pointer(function.type_of(pool, base));
        let length = whole.and_then(|(_, pointee)| pool.types.part_count(pointee)).unwrap_or(0);
        if pool.as_bits(index).is_some_and(|index| index >= length.into()) {
            return true;
        }
        pointer = base;
    }
    false
}

/// Returns whether there was any.
pub fn drop_accesses_out_of_range(module: &mut Module) -> bool {
    let mut changed = false;
    for function in &mut module.functions {
        if !function
            .values()
            .any(|value| matches!(function.inst(value).op, Op::Access) && is_outside(function, &module.pool, value))
        {
            continue;
        }
        changed = true;
        rewrite(function, &mut module.pool, |out, inst, args| {
            let is_access = matches!(inst.op, Op::Load | Op::Store | Op::Atomic(_));
            (is_access && is_outside(&out.function, out.pool, args[0])).then(|| out.pool.zero(inst.ty))
        });
    }
    changed
}
