//! If-conversion: replaces a branch around a little arithmetic with selects.

use hlslc_interface::BranchHint;
use hlslc_ir::{Binary, Effect, Function, Op, Pool, Type, Value};

use super::Simplifier;
use super::control::{Frame, Kind};
use crate::Machine;
use crate::fold::splat_of;
use crate::shape::Values;
use crate::trip_count::cost;

/// How far back the walk looks, blanks included.
const LONGEST_SCAN: usize = 160;

/// The most that may be computed needlessly.
fn allowance(hint: BranchHint, machine: &Machine) -> Option<usize> {
    match hint {
        BranchHint::None => Some(machine.most_speculated),
        BranchHint::Flatten => Some(64),
        BranchHint::Branch => None,
    }
}

/// Whether an `If`, whose last region ends the function so far, only computes, and little enough.
pub fn is_cheap_to_flatten(function: &Function, pool: &Pool, machine: &Machine, branch: Value) -> bool {
    let Op::If(hint) = function.inst(branch).op else { return false };
    let mut inside = (branch.index() + 1..function.insts.len()).map(Value::at);
    let spend = |left: usize, value| match function.inst(value).op {
        Op::Exit | Op::Else => Some(left),
        op if op.effect() == Effect::Pure => left.checked_sub(cost(function, pool, value, machine)),
        _ => None,
    };
    allowance(hint, machine)
        .is_some_and(|allowance| inside.len() <= LONGEST_SCAN && inside.try_fold(allowance, spend).is_some())
}

impl Simplifier<'_> {
    /// What it costs to run an instruction where it might not have run, if that is safe.
    fn speculation_cost(&self, value: Value) -> Option<usize> {
        let (inst, args) = (self.out.inst(value), self.out.args(value));
        let is_float = inst.ty.as_vector().is_some_and(|(scalar, _)| scalar.is_float());
        let is_safe = match inst.op {
            super::BLANK if inst.ty == Type::VOID => return Some(0),
            Op::Binary(Binary::Divide | Binary::Remainder) if !is_float => {
                splat_of(self.pool, args[1]).and_then(|divisor| self.pool.as_integer(divisor)).is_some_and(|d| d > 0)
                    && self.pool.constant(args[1]).is_some_and(|constant| self.is_wholly_defined(constant))
            }
            // An index may be out of range when the branch is not taken.
            Op::ExtractDynamic => self.type_of(args[0]).as_vector().is_some(),
            Op::Access | Op::Contents | Op::RawPointer | Op::TexelPointer | Op::Dereference { .. } => false,
            op => op.effect() == Effect::Pure,
        };
        is_safe.then(|| cost(&self.out, self.pool, value, &self.settings.machine))
    }

    fn is_wholly_defined(&self, constant: &hlslc_ir::Constant) -> bool {
        match constant {
            hlslc_ir::Constant::Composite(parts) => !parts.iter().any(|&part| self.pool.is_undefined(part)),
            _ => true,
        }
    }

    /// Runs everything from the `If` at `branch` to the end of the copy unconditionally, if the only instructions there
    /// that forbid it are `markers`, and chooses between the values of two exits.
    fn speculate(&mut self, branch: Value, facts: usize, markers: &[Value], exits: [Value; 2]) -> Option<Values> {
        let Op::If(hint) = self.out.inst(branch).op else { return None };
        let range = branch.index() + 1..self.out.insts.len();
        if range.len() > LONGEST_SCAN {
            return None;
        }
        let mut left = allowance(hint, &self.settings.machine)?;
        let hoisted =
            &self.hoisted[self.hoisted.len() - self.hoisted.iter().rev().take_while(|pair| pair.1 > branch).count()..];
        for value in range
            .clone()
            .map(Value::at)
            .filter(|value| !markers.contains(value) && !hoisted.contains(&(branch, *value)))
        {
            left = left.checked_sub(self.speculation_cost(value)?)?;
        }
        let pairs: smallvec::SmallVec<[(Value, Value); 8]> =
            self.out.args(exits[0])[1..].iter().copied().zip(self.out.args(exits[1])[1..].iter().copied()).collect();
        if !pairs.iter().all(|&(a, b)| a == b || self.type_of(a).as_vector().is_some()) {
            return None;
        }
        let condition = self.out.args(branch)[0];
        [branch].iter().chain(markers).for_each(|&marker| self.blank(marker));
        self.out.records.forget_after(branch);
        // What was learnt from the branch is no longer true.
        self.forget_facts(facts);
        for value in range.map(Value::at) {
            if !std::mem::replace(&mut self.notes[value.index()].visible, true) {
                self.scope.push(value);
            }
        }
        Some(pairs.into_iter().map(|(a, b)| self.make(Op::Select, self.type_of(a), &[condition, a, b])).collect())
    }

    /// For an `If` whose last region has just ended, the values of its `Phi`s if it could be flattened.
    pub(super) fn flatten_if(&mut self, frame: &Frame) -> Option<Values> {
        if !self.settings.full || !self.has_plain_arms(frame) {
            return None;
        }
        let exits = [frame.exits[0], frame.exits[1]];
        let otherwise = Value::at(exits[0].index() + 1);
        if !matches!(self.out.inst(otherwise).op, Op::Else) {
            return None;
        }
        self.speculate(frame.construct, frame.facts, &[exits[0], otherwise, exits[1]], exits)
    }

    /// Flattens an `If` whose last region has just ended, if both regions end by leaving the same outer construct.
    pub(super) fn flatten_far_exits(&mut self, frame: &Frame) -> Option<()> {
        let second = Value::at(self.out.insts.len() - 1);
        let (Op::Exit, &[construct, ..]) = self.definition(second)? else { return None };
        if !self.settings.full || !matches!(frame.kind, Kind::If { .. }) || !frame.exits.is_empty() {
            return None;
        }
        let target = self.frames.binary_search_by_key(&construct, |frame| frame.construct).ok()?;
        let [.., first, _] = self.frames[target].exits[..] else { return None };
        let otherwise = Value::at(first.index() + 1);
        if first < frame.construct || !matches!(self.out.inst(otherwise).op, Op::Else) {
            return None;
        }
        let mut values = self.speculate(frame.construct, frame.facts, &[first, otherwise, second], [first, second])?;
        values.insert(0, construct);
        let exit = self.push(Op::Exit, Type::VOID, &values);
        let exits = &mut self.frames[target].exits;
        exits.truncate(exits.len() - 2);
        exits.push(exit);
        Some(())
    }

    /// Merges the last two exits of a block whose region has just ended, for as long as it ends like
    /// `if (c) return a; return b;`.
    pub(super) fn flatten_early_exits(&mut self, frame: &mut Frame) {
        while let [.., early, last] = frame.exits[..] {
            let Some(mut values) = self.flatten_early_exit(frame, early, last) else { return };
            values.insert(0, frame.construct);
            frame.exits.truncate(frame.exits.len() - 2);
            frame.exits.push(self.push(Op::Exit, Type::VOID, &values));
        }
    }

    fn flatten_early_exit(&mut self, frame: &Frame, early: Value, last: Value) -> Option<Values> {
        if last.index() + 1 != self.out.insts.len() {
            return None;
        }
        let earlier = (frame.construct.index()..last.index()).rev().take(LONGEST_SCAN).map(Value::at);
        let mut markers = earlier.filter(|&value| self.out.inst(value).op.effect() == Effect::Control);
        let [end, second, otherwise, first, branch] = std::array::from_fn(|_| markers.next().unwrap_or(last));
        let own = if first == early { second } else { first };
        let fits = matches!(self.out.inst(end).op, Op::End)
            && matches!(self.out.inst(otherwise).op, Op::Else)
            && (first == early || second == early)
            && self.definition(own) == Some((Op::Exit, &[branch]));
        let exits = if first == early { [early, last] } else { [last, early] };
        if fits { self.speculate(branch, frame.facts, &[first, otherwise, second, end, last], exits) } else { None }
    }
}
