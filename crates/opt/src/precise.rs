//! Spreads `precise` back from each `Precise` to all that its value depends on.

use hlslc_ir::{Function, Op, Pool, Value, rewrite};
use rustc_hash::FxHashMap;

use crate::liveness::{ALL, Liveness};

/// Afterwards there is no `Precise`.
pub fn propagate_precise(function: &mut Function, pool: &mut Pool) {
    let mut stores: FxHashMap<Value, Vec<Value>> = FxHashMap::default();
    for store in function.values().filter(|&value| matches!(function.inst(value).op, Op::Store)) {
        stores.entry(function.pointer_root(function.args(store)[0])).or_default().push(store);
    }
    let mut liveness = Liveness::new(function, |_, op| matches!(op, Op::Precise));
    liveness.spread_with(|liveness, value| {
        if let Some((Op::Load, &[pointer])) = function.definition(value) {
            for store in stores.remove(&function.pointer_root(pointer)).unwrap_or_default() {
                liveness.need(store, ALL);
            }
        }
    });
    let masks = liveness.masks;
    for (inst, mask) in function.insts.iter_mut().zip(masks) {
        inst.precise |= mask != 0;
    }
    rewrite(function, pool, |_, inst, args| (matches!(inst.op, Op::Precise)).then(|| args[0]));
}
