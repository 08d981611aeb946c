//! Warns about the mistakes that only optimisation reveals. What is left of a function by then reaches a result.

use std::cell::LazyCell;

use hlslc_ir::{Binary, Constant, Effect, Function, Module, Op, Space, Value};
use hlslc_source::{Diagnostics, Span};

use crate::liveness::{ALL, Liveness};
use crate::shape::{constant_index, is_per_component, pointee};
use crate::unset::{UnsetParts, UnsetValues};

/// Gives one warning for a place, however often it has been inlined, and none where another phase has spoken.
fn advise(diagnostics: &mut Diagnostics, name: &'static str, span: Span, message: String) {
    let place = |span: Span| span.in_expansion(0);
    if !diagnostics.list().iter().any(|earlier| place(earlier.span) == place(span)) {
        diagnostics.advice(name, span, message);
    }
}

/// For each instruction, the components of its result that matter.
fn live_lanes(function: &Function) -> Vec<u8> {
    let mut liveness = Liveness::new(function, |_, op| {
        op == Op::Return || op.effect() == Effect::Write && !matches!(op, Op::Describe { .. })
    });
    liveness.spread();
    liveness.masks
}

/// Only a value that is unset on every path is reported, since a path that leaves it unset may never be taken.
pub fn report_unset_values(function: &Function, module: &Module, unset: &UnsetValues, diagnostics: &mut Diagnostics) {
    let live = LazyCell::new(|| live_lanes(function));
    for value in function.values() {
        let (inst, args) = (function.inst(value), function.args(value));
        if !matches!(inst.op, Op::Store | Op::RawStore) && !unset.touches(value) {
            continue;
        }
        // A value that comes round a loop is read in the first iteration, when it is still unset.
        let is_read = |&arg: &Value| {
            let is_carried = matches!(function.definition(arg), Some((Op::Phi, [_])));
            let lanes = if is_carried { unset.of(arg).derived } else { unset.of(arg).unset };
            let is_parallel = is_per_component(inst.op) && function.type_of(&module.pool, arg).lanes() > 1;
            lanes & if is_parallel { live[value.index()] } else { ALL } != 0
        };
        let is_stored = |value| !matches!(unset.parts(value), UnsetParts::None);
        let deed = match inst.op {
            Op::If(_) | Op::Switch(_) | Op::Select if is_read(&args[0]) => "this condition depends on",
            Op::Store if is_seen_by_host(function, module, args[0]) && is_stored(args[1]) => "this writes",
            Op::RawStore if is_stored(args[2]) => "this writes",
            // These only move a value, or, as `And` does for a bit field, replace a part of it.
            Op::Store | Op::Select | Op::Construct | Op::Extract(_) | Op::Insert(_) | Op::Shuffle(_) | Op::Bitcast => {
                continue;
            }
            Op::NonUniform | Op::Binary(Binary::And) | Op::Call(_) | Op::Inline(_) => continue,
            Op::ExtractDynamic if !is_read(&args[1]) => continue,
            op if op.effect() != Effect::Control && args.iter().any(is_read) => "this uses",
            _ => continue,
        };
        if live[value.index()] != 0 {
            advise(
                diagnostics,
                "unset-value",
                inst.span,
                format!("{deed} a value that is never set; it is taken as zero"),
            );
        }
    }
}

/// Whether a store is a result. A payload, a variable or a user's own output may well have parts that nothing reads.
fn is_seen_by_host(function: &Function, module: &Module, pointer: Value) -> bool {
    match module.pool.types.as_pointer(function.type_of(&module.pool, pointer)) {
        Some((Space::Storage | Space::Device | Space::Record, _)) => true,
        Some((Space::Output, _)) => (module.pool.as_global(function.pointer_root(pointer)))
            .and_then(|id| module.global(id).varying())
            .is_some_and(|varying| varying.semantic.system_value().is_some()),
        _ => false,
    }
}

pub fn report_bad_constants(function: &Function, module: &Module, diagnostics: &mut Diagnostics) {
    let (pool, mut live) = (&module.pool, None);
    for value in function.values() {
        let inst = function.inst(value);
        match (inst.op, function.args(value)) {
            (Op::Access | Op::ExtractDynamic, &[whole, index]) if index.is_constant() => {
                let whole = function.type_of(pool, whole);
                let whole = if inst.op == Op::Access { pointee(&pool.types, whole) } else { whole };
                if let (Some(number), Some(length)) = (pool.as_integer(index), pool.types.part_count(whole))
                    && constant_index(pool, whole, index).is_none()
                {
                    let number = number as i32;
                    let message = format!("this index becomes {number}, which is outside 0 to {}", length.max(1) - 1);
                    advise(diagnostics, "index-out-of-range", inst.span, message);
                }
            }
            (Op::Binary(Binary::Divide | Binary::Remainder), &[_, divisor])
                if divisor.is_constant() && inst.ty.as_vector().is_some_and(|(scalar, _)| scalar.is_integer()) =>
            {
                let zeros = match pool.constant(divisor) {
                    Some(Constant::Composite(parts)) => {
                        parts.iter().rfold(0, |zeros, &part| zeros << 1 | u8::from(pool.is_zero(part)))
                    }
                    _ => u8::from(pool.is_zero(divisor)),
                };
                if zeros != 0 && zeros & live.get_or_insert_with(|| live_lanes(function))[value.index()] != 0 {
                    advise(diagnostics, "zero-divisor", inst.span, "this divisor becomes zero".into());
                }
            }
            _ => {}
        }
    }
}
