//! Moves each `Interpolate` back to the load of the input that its value came from.

use hlslc_ir::{Builder, Function, Op, Pool, Space, Value, rewrite};
use hlslc_source::Diagnostics;

use crate::shape::Values;

/// How many instructions may stand between an input and its interpolation.
const MOST_STEPS: u32 = 64;

/// Says whether there were any.
pub fn trace_interpolations(function: &mut Function, pool: &mut Pool, diagnostics: &mut Diagnostics) -> bool {
    if !function.insts.iter().any(|inst| matches!(inst.op, Op::Interpolate(_))) {
        return false;
    }
    rewrite(function, pool, |out, inst, args| {
        let Op::Interpolate(_) = inst.op else { return None };
        // A part of the value may be unset, and so zero, but not all of it.
        let moved = interpolate(out, inst.op, args[0], &args[1..], &mut { MOST_STEPS }).filter(|it| !it.is_constant());
        if moved.is_none() {
            let message = "attribute evaluation can only be done on values taken directly from inputs";
            diagnostics.error(inst.span, message);
        }
        moved
    });
    true
}

fn interpolate(out: &mut Builder, op: Op, value: Value, place: &[Value], steps: &mut u32) -> Option<Value> {
    *steps = steps.checked_sub(1)?;
    if out.pool.is_undefined(value) || out.pool.is_zero(value) {
        return Some(value);
    }
    let (maker, args) = out.function.definition(value)?;
    let (mut args, ty) = (Values::from_slice(args), out.type_of(value));
    let is_vector = |out: &Builder, value| out.type_of(value).as_vector().is_some();
    let traced = match maker {
        Op::Load | Op::Extract(_) if maker == Op::Load || !is_vector(out, args[0]) => {
            let input = load_of_input(out, value)?;
            let args: Values = [input].into_iter().chain(place.iter().copied()).collect();
            return Some(out.emit(op, ty, &args));
        }
        Op::Extract(_) | Op::ExtractDynamic | Op::Convert | Op::Bitcast => 1,
        Op::Construct | Op::Insert(_) | Op::Shuffle(_) => args.len(),
        _ => return None,
    };
    for arg in &mut args[..traced] {
        *arg = interpolate(out, op, *arg, place, steps)?;
    }
    Some(out.emit(maker, ty, &args))
}

/// `value`, which may be a part of a loaded matrix, as a load of its own.
fn load_of_input(out: &mut Builder, value: Value) -> Option<Value> {
    match out.function.definition(value)? {
        (Op::Load, &[pointer]) => (out.pointer_type(pointer).0 == Space::Input).then_some(value),
        (Op::Extract(index), &[whole]) => {
            let whole = load_of_input(out, whole)?;
            let part = out.access_at(out.function.args(whole)[0], index);
            Some(out.load(part))
        }
        _ => None,
    }
}
