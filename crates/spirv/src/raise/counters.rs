//! A buffer's counter is an integer in a buffer of its own.

use hlslc_interface::Scalar;
use hlslc_ir::{Atomic, Binary, GlobalId, Module, Op, Space, Type, Value, expand};
use hlslc_source::Diagnostics;
use rustc_hash::FxHashMap;

use super::{follow, source_of_handle};
use crate::descriptors::Descriptors;

pub fn run(module: &mut Module, descriptors: &Descriptors, diagnostics: &mut Diagnostics) -> bool {
    if descriptors.counters.is_empty() {
        return false;
    }
    let pairs = descriptors.order.iter().filter_map(|counter| Some((*descriptors.owners.get(counter)?, *counter)));
    let counters: FxHashMap<GlobalId, Value> =
        pairs.map(|(buffer, counter)| (buffer, module.address_of(counter))).collect();
    let is_update = |op| matches!(op, Op::UpdateCounter(_));
    expand(module, is_update, |builder, inst, args| {
        let Op::UpdateCounter(step) = inst.op else { return None };
        let source = source_of_handle(&builder.function, args[0])
            .and_then(|(root, path)| Some((*counters.get(&builder.pool.as_global(root)?)?, path)));
        let Some((counter, path)) = source else {
            diagnostics.error(inst.span, "cannot tell which buffer's counter this is");
            return None;
        };
        let pointer = follow(builder, counter, &path);
        let handle = builder.load(pointer);
        let block = builder.pool.types.as_resource(builder.type_of(handle))?.element;
        let block = builder.pool.types.pointer(Space::Storage, block);
        let block = builder.emit(Op::Contents, block, &[handle]);
        let count = builder.access_at(block, 0);
        let amount = builder.pool.i32(step.into());
        let before = builder.emit(Op::Atomic(Atomic::Add), Type::I32, &[count, amount]);
        let result = if step < 0 { builder.binary(Binary::Add, before, amount) } else { before };
        Some(builder.bitcast(result, Scalar::U32))
    })
}
