//! Gives `[unroll(n)]` the meaning of [`Unrolling::Required`](crate::Unrolling): as in DXC, some loops stop after `n` iterations.
//!
//! DXC unrolls only a loop that ends in a test, or whose first test it can move to the end. It silently leaves any other
//! loop as it is, to run in full. Afterwards, here, `Unroll` marks a loop that must be unrolled, and `UnrollAtMost` one
//! that may be.

use hlslc_interface::{LoopHint, Scalar};
use hlslc_ir::{Binary, Effect, Function, FunctionId, Module, Op, Pool, Type, Value, rewrite};
use rustc_hash::FxHashMap;

use crate::shape::end_of;

/// DXC moves a test only if it takes at most this many of LLVM's instructions, before variables become values.
const LONGEST_MOVED_TEST: u32 = 16;
/// What a count too large for the hint was cut down to.
const NO_BOUND: u16 = u16::MAX;

/// An `If` of which one region leaves the loop and the other goes on.
#[derive(Clone, Copy)]
struct Test {
    branch: usize,
    leaves_if_true: bool,
    /// It comes before the body, and so runs once more than the body does.
    is_first: bool,
}

/// `functions` has the callees first.
pub fn bound_loops(module: &mut Module, functions: &[FunctionId]) {
    let is_marked = |inst: &hlslc_ir::Inst| matches!(inst.op, Op::Loop(LoopHint::Unroll | LoopHint::UnrollAtMost(_)));
    let Some(last) = functions.iter().rposition(|&id| module.function(id).insts.iter().any(is_marked)) else { return };
    let mut lengths = vec![None; module.functions.len()];
    for &id in &functions[..=last] {
        let function = &mut module.functions[id.index()];
        lengths[id.index()] = function.insts.iter().try_fold(0, |length, inst| lengthen(length, inst.op, &lengths));
        if function.insts.iter().any(is_marked) {
            bound_loops_in(function, &mut module.pool, &lengths);
        }
    }
}

/// Adds an operation to the length of some straight code. `None` once the code branches or is too long to be moved.
fn lengthen(length: u32, op: Op, callees: &[Option<u32>]) -> Option<u32> {
    let added = match op {
        Op::Call(callee) => callees[callee.index()]?,
        Op::Variable | Op::Parameter(_) | Op::Return | Op::Access | Op::Bitcast | Op::Construct => 0,
        // Making the handle, annotating it and taking the address.
        Op::Contents => 2,
        Op::Barrier(_) => return None,
        _ if op.effect() == Effect::Control => return None,
        _ => 1,
    };
    Some(length + added).filter(|&length| length < LONGEST_MOVED_TEST)
}

fn bound_loops_in(function: &mut Function, pool: &mut Pool, lengths: &[Option<u32>]) {
    let finder = Finder { function, brackets: function.brackets(), lengths };
    let loops: Vec<(usize, LoopHint, Option<Test>)> = (function.insts.iter().enumerate())
        .filter_map(|(at, inst)| match inst.op {
            Op::Loop(hint @ (LoopHint::Unroll | LoopHint::UnrollAtMost(_))) => Some((at, hint, finder.test(at))),
            _ => None,
        })
        .collect();
    let (mut counts, mut tests) = (FxHashMap::default(), FxHashMap::default());
    for (start, hint, test) in loops {
        function.insts[start].op = Op::Loop(match (hint, test) {
            (LoopHint::UnrollAtMost(count), Some(test)) if count != NO_BOUND => {
                counts.insert(start, u32::from(count) + u32::from(test.is_first));
                tests.insert(test.branch, (start, test.leaves_if_true));
                LoopHint::Unroll
            }
            (LoopHint::Unroll, Some(_)) => LoopHint::Unroll,
            _ => LoopHint::UnrollAtMost(NO_BOUND),
        });
    }
    if counts.is_empty() {
        return;
    }
    let (mut positions, mut counters) = (0.., FxHashMap::default());
    rewrite(function, pool, |out, inst, args| {
        let at = positions.next()?;
        if let Some(&count) = counts.get(&at) {
            let (counter, count) = (out.variable(Type::U32), out.pool.u32(count));
            out.store(counter, count);
            counters.insert(at, counter);
        }
        let &(start, leaves_if_true) = tests.get(&at)?;
        let before = out.load(counters[&start]);
        let tests_left = out.binary_with(Binary::Subtract, before, 1.0);
        out.store(counters[&start], tests_left);
        let may_go_on = out.convert(tests_left, Scalar::Bool);
        let condition = if leaves_if_true {
            let must_leave = out.emit_like(Op::Not, &[may_go_on]);
            out.binary(Binary::Or, args[0], must_leave)
        } else {
            out.binary(Binary::And, args[0], may_go_on)
        };
        Some(out.emit_void(inst.op, &[condition]))
    });
}

struct Finder<'a> {
    function: &'a Function,
    brackets: Vec<u32>,
    /// For each function that is short and straight, its length.
    lengths: &'a [Option<u32>],
}

impl Finder<'_> {
    fn test(&self, start: usize) -> Option<Test> {
        self.last_test(start).or_else(|| self.first_test(start))
    }

    /// The test that the loop ends with, as a `do` loop does.
    fn last_test(&self, start: usize) -> Option<Test> {
        let repeat = self.brackets[start] as usize - 1;
        let [Op::End, Op::Repeat] = [repeat - 1, repeat].map(|at| self.function.insts[at].op) else { return None };
        let test = self.as_test(start, self.brackets[repeat - 1] as usize)?;
        let goes_on = if test.leaves_if_true { self.brackets[test.branch] as usize } else { test.branch };
        (self.function.insts[goes_on + 1].op == Op::Exit).then_some(Test { is_first: false, ..test })
    }

    /// The test that the loop starts with, if it is short.
    fn first_test(&self, start: usize) -> Option<Test> {
        let (mut at, mut length) = (start + 1, 0);
        loop {
            match self.function.definition(Value::at(at))? {
                // The test of `while (true)`.
                (Op::If(_), &[Value::TRUE]) if self.function.insts[at + 1].op == Op::Exit => at = self.after(at),
                (Op::If(_), _) => return self.as_test(start, self.past_conjunction(at)),
                (Op::Block | Op::Phi, _) => at += 1,
                (op, _) => (at, length) = (at + 1, lengthen(length, op, self.lengths)?),
            }
        }
    }

    fn after(&self, construct: usize) -> usize {
        end_of(self.function, &self.brackets, construct) + 1
    }

    /// If the `If` at `branch` is the `&&` of a condition, the `If` that tests that condition.
    fn past_conjunction(&self, mut branch: usize) -> usize {
        loop {
            let (otherwise, phi) = (Value::at(self.brackets[branch] as usize + 1), self.after(branch));
            let gives_false =
                self.function.definition(otherwise) == Some((Op::Exit, &[Value::at(branch), Value::FALSE]));
            if !gives_false || !matches!(self.function.insts[phi + 1].op, Op::If(_)) {
                return branch;
            }
            if self.function.args(Value::at(phi + 1)) != [Value::at(phi)] {
                return branch;
            }
            branch = phi + 1;
        }
    }

    fn as_test(&self, start: usize, branch: usize) -> Option<Test> {
        let (Op::If(_), &[condition]) = self.function.definition(Value::at(branch))? else { return None };
        let leaves = |region: usize| {
            (region..self.brackets[region] as usize).all(|at| match self.function.definition(Value::at(at)) {
                Some((Op::Exit, args)) => !(start + 1..=branch).contains(&args[0].index()),
                _ => true,
            })
        };
        let [on_true, on_false] = [branch, self.brackets[branch] as usize].map(leaves);
        (on_true != on_false && !condition.is_constant()).then_some(Test {
            branch,
            leaves_if_true: on_true,
            is_first: true,
        })
    }
}
