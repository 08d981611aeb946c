//! Finds the values that are the same constant in every iteration of a loop, by assuming that each one is.
//!
//! `if (done) done = more();` never changes a `done` that starts false, but only an assumption can show it.

use hlslc_ir::{Binary, Effect, Function, Op, Pool, Value};

use super::{Loop, Runner, Step};
use crate::Machine;
use crate::fold::is_foldable;
use crate::shape::end_of;

/// Each walk refutes at least one assumption, and real loops need two or three.
const MOST_WALKS: u32 = 16;

/// Makes each loop's constant `Phi`s repeat with themselves, which `simplify` then folds. Says whether there were any.
pub fn pin_constant_phis(
    function: &mut Function,
    pool: &mut Pool,
    constants: &[Option<Value>],
    machine: &Machine,
) -> bool {
    if !function.values().any(|value| is_candidate(function, value)) {
        return false;
    }
    let (brackets, outer) = (function.brackets(), function.values().collect::<Vec<_>>());
    let (mut pinned, mut start) = (Vec::new(), 0);
    while start < function.insts.len() {
        if matches!(function.insts[start].op, Op::Loop(_)) {
            let highest = &|_: &Pool, _| u64::MAX;
            let outermost = Loop { function, brackets: &brackets, start, outer: &outer, constants, machine, highest };
            pinned.extend(Runner::new(&outermost, pool).constant_phis());
            start = brackets[start] as usize;
        }
        start += 1;
    }
    for &(repeat, slot, phi) in &pinned {
        function.args_mut(repeat)[slot] = phi;
    }
    !pinned.is_empty()
}

/// Whether it repeats a loop with a value that starts as a constant, and that is not plainly a counter or a sum.
fn is_candidate(function: &Function, repeat: Value) -> bool {
    let Some((Op::Repeat, &[header, ref next @ ..])) = function.definition(repeat) else { return false };
    function.phis_after(header).zip(next).any(|(phi, &next)| {
        let adds_to_itself = |args: &[Value]| args[0] == phi && args[1].is_constant();
        function.args(phi)[0].is_constant()
            && function
                .definition(next)
                .is_some_and(|(op, args)| op != Op::Binary(Binary::Add) || !adds_to_itself(args))
    })
}

impl Runner<'_> {
    /// Each `Phi` of this loop, or of one inside it, that is a constant: its `Repeat`, its operand there, and itself.
    fn constant_phis(&mut self) -> Vec<(Value, usize, Value)> {
        let Loop { function, brackets, start, .. } = *self.of;
        let body = start + 1..brackets[start] as usize;
        for at in body.clone().filter(|&at| function.insts[at].op.opens_construct()) {
            self.ends[at - start].0 = end_of(function, brackets, at) as u32;
        }
        let mut varies = vec![false; self.known.len()];
        for _ in 0..MOST_WALKS {
            let (mut found, mut is_refuted, mut in_header) = (Vec::new(), false, true);
            self.reachable = true;
            for at in body.clone() {
                let (op, args) = (function.insts[at].op, function.args(Value::at(at)));
                in_header = matches!(op, Op::Loop(_)) || in_header && matches!(op, Op::Phi);
                match op {
                    Op::Phi if !args.is_empty() => {
                        self.known[at - start] = self.value(args[0]).filter(|_| in_header && !varies[at - start]);
                        continue;
                    }
                    Op::Repeat if self.reachable => {
                        for (slot, phi) in (1..).zip(function.phis_after(args[0])) {
                            let Some(assumed) = self.value(phi) else { continue };
                            if self.value(args[slot]) != Some(assumed) {
                                (varies[phi.index() - start], is_refuted) = (true, true);
                            } else if args[slot] != phi {
                                found.push((Value::at(at), slot, phi));
                            }
                        }
                    }
                    Op::Phi => continue,
                    _ => {}
                }
                self.run_assuming(at);
            }
            if !is_refuted {
                return found;
            }
        }
        Vec::new()
    }

    fn run_assuming(&mut self, at: usize) {
        let (inst, args) = (&self.of.function.insts[at], self.of.function.args(Value::at(at)));
        if inst.op.effect() == Effect::Control || is_foldable(inst.op) || matches!(inst.op, Op::Access | Op::Load) {
            self.run(&Step { at: at as u32, cost_before: 0 });
        }
        let is_integer = inst.ty.as_vector().is_some_and(|(scalar, _)| scalar.is_integer());
        let is_absorbed = match inst.op {
            Op::Binary(Binary::Multiply) => is_integer || !inst.precise,
            Op::Binary(Binary::And) => is_integer,
            _ => false,
        };
        if is_absorbed && self.known[at - self.of.start].is_none() {
            let is_zero = |&value: &Value| self.pool.is_zero(value);
            self.known[at - self.of.start] = args.iter().filter_map(|&arg| self.value(arg)).find(is_zero);
        }
    }
}
