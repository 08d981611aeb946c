//! Finds the loops that must be unrolled for the shader to be valid, and reports those that `[unroll]` could not be.

use hlslc_interface::LoopHint;
use hlslc_ir::{Function, ImageOp, ImageOperands, Module, Op, Value};
use hlslc_source::Diagnostics;

use crate::liveness::Liveness;
use crate::merge_handles::{Origin, origins};
use crate::shape::{holds_resource, pointee};
use crate::{Options, Unrolling};

/// The loops, in order, on whose counters something depends that has to be a constant.
pub fn loops_in_the_way(function: &Function, module: &Module) -> Vec<Value> {
    if !function.insts.iter().any(|inst| matches!(inst.op, Op::Loop(_))) {
        return Vec::new();
    }
    let needed = values_that_must_fold(function, module);
    if needed.is_empty() {
        return needed;
    }
    let mut liveness = Liveness::new(function, |_, _| false);
    needed.into_iter().for_each(|value| liveness.need(value, crate::liveness::ALL));
    let mut stores: rustc_hash::FxHashMap<Value, Vec<Value>> = Default::default();
    for store in function.values().filter(|&value| matches!(function.inst(value).op, Op::Store)) {
        stores.entry(function.pointer_root(function.args(store)[0])).or_default().push(store);
    }
    liveness.spread_with(|liveness, value| {
        if matches!(function.inst(value).op, Op::Variable) {
            for store in stores.remove(&value).unwrap_or_default() {
                liveness.need(store, crate::liveness::ALL);
            }
        }
    });
    let counts = |value: Value| function.phis_after(value).any(|phi| liveness.masks[phi.index()] != 0);
    function.values().filter(|&value| matches!(function.inst(value).op, Op::Loop(_)) && counts(value)).collect()
}

fn values_that_must_fold(function: &Function, module: &Module) -> Vec<Value> {
    let (pool, origins) = (&module.pool, origins(function, &module.pool));
    let mut needed = Vec::new();
    for value in function.values() {
        let (inst, args) = (function.inst(value), function.args(value));
        match inst.op {
            Op::Image { op: ImageOp::Gather(_) | ImageOp::GatherRaw | ImageOp::GatherOffsets(_), .. } => {}
            Op::Image { .. } => needed.push(ImageOperands::from_args(args).offset),
            Op::GeneralBarrier => {
                needed.extend(args.iter().filter(|&&arg| function.type_of(pool, arg).as_scalar().is_some()))
            }
            Op::Inline(index) => {
                let literals = &module.inline_instructions[index as usize].literals;
                needed.extend(args.iter().zip(literals).filter(|(_, is_literal)| **is_literal).map(|(arg, _)| arg));
            }
            Op::ExtractDynamic if holds_resource(&pool.types, inst.ty) => needed.push(args[1]),
            Op::Access if !args[1].is_constant() && holds_resource(&pool.types, pointee(&pool.types, inst.ty)) => {
                let is_local = matches!(function.definition(function.pointer_root(value)), Some((Op::Variable, _)));
                needed.extend(is_local.then_some(args[1]));
            }
            Op::Phi | Op::Select if origins.as_ref().is_some_and(|all| all[value.index()] == Origin::Mixed) => {
                needed.push(value);
            }
            _ => {}
        }
    }
    needed.retain(|value| !value.is_constant());
    needed
}

pub fn report_loops_left(function: &Function, options: &Options, diagnostics: &mut Diagnostics) {
    if options.machine.unrolling == Unrolling::Hinted {
        return;
    }
    let message = "could not unroll loop: its number of iterations is not known at compile time; \
                   give a bound with [unroll(n)], or remove the attribute";
    let mut reported = rustc_hash::FxHashSet::default();
    for inst in function.insts.iter().filter(|inst| inst.op == Op::Loop(LoopHint::Unroll) && reported.insert(inst.span))
    {
        if options.lenient_unroll {
            diagnostics.warning("unroll", inst.span, message);
        } else {
            diagnostics.error(inst.span, message);
        }
    }
}
