//! Turns a branch on the result of `a && b` or `a || b` into a branch on `b` inside the branch on `a`.
//!
//! A driver keeps a `bool` that passes through a `Phi` as a mask of lanes, and tests it again.

use std::ops::Range;

use hlslc_interface::BranchHint;
use hlslc_ir::{Function, Module, Op, Pool, Type, Value};

use crate::shape::{Values, copy_instruction, mapped_args, use_counts};

/// Each pass takes one more operand of a chain.
const MOST_PASSES: usize = 4;

/// Two `If`s in a row, where the second tests the only result of the first.
#[derive(Clone, Copy)]
struct Pair {
    outer: usize,
    /// The last instructions of its two regions. One gives a constant.
    exits: [usize; 2],
    inner: usize,
    inner_end: usize,
    /// All that the second does when it is given that constant: an `Exit` from itself.
    skip: usize,
}

enum Step {
    Copy(Range<usize>),
    /// In place of the exit that gives the constant.
    Skip(Pair, usize),
    /// In place of the other exit, before and after the second `If`.
    Enter(Pair, usize),
    Leave(Pair),
    Close(Pair),
}

/// For code that is otherwise finished: it hides the choice from the passes that would make it a `Select`.
pub fn nest_conditions(module: &mut Module) {
    for function in &mut module.functions {
        for _ in 0..MOST_PASSES {
            let pairs = find_pairs(function, &module.pool);
            if pairs.is_empty() {
                break;
            }
            let map = vec![Value::NONE; function.insts.len()];
            *function = Nester { source: function, out: function.without_body(), map }.run(&pairs);
        }
    }
}

/// In order. No `If` is in two of them.
fn find_pairs(function: &Function, pool: &Pool) -> Vec<Pair> {
    let is_test = |&at: &usize| {
        matches!(function.insts[at].op, Op::If(BranchHint::None | BranchHint::Branch))
            && matches!((function.insts[at - 2].op, function.insts[at - 1].op), (Op::End, Op::Phi))
            && function.args(Value::at(at)) == [Value::at(at - 1)]
    };
    let tests = Vec::from_iter((2..function.insts.len()).filter(is_test));
    if tests.is_empty() {
        return Vec::new();
    }
    let (brackets, mut uses) = (function.brackets(), use_counts(function));
    let next = |at: usize| brackets[at] as usize;
    let leaves = |at: usize, construct: usize| {
        function.insts[at].op == Op::Exit && function.args(Value::at(at))[0] == Value::at(construct)
    };
    let mut pairs = Vec::new();
    for &inner in tests.iter().rev() {
        let outer = next(inner - 2);
        let exits = [next(outer) - 1, inner - 3];
        let is_plain = matches!(function.insts[outer].op, Op::If(BranchHint::None)) && uses[outer] == 2;
        if !is_plain || uses[inner - 1] != 1 || !exits.iter().all(|&exit| leaves(exit, outer)) {
            continue;
        }
        let given = exits.map(|exit| function.args(Value::at(exit))[1]);
        let constant = given.iter().find_map(|&value| pool.as_bits(value));
        let Some(constant) = constant.filter(|_| given[0].is_constant() != given[1].is_constant()) else { continue };
        let skip = 1 + if constant == 0 { next(inner) } else { inner };
        let inner_end = next(next(inner));
        // Drivers look for a loop's exits at its top level, to count its iterations.
        if leaves(skip, inner) && leaves(next(inner) - 1, inner) && leaves(inner_end - 1, inner) {
            pairs.push(Pair { outer, exits, inner, inner_end, skip });
            // Its own test waits for the next pass.
            uses[outer.saturating_sub(1)] = 0;
        }
    }
    pairs.sort_unstable_by_key(|pair| pair.outer);
    pairs
}

struct Nester<'a> {
    source: &'a Function,
    out: Function,
    map: Vec<Value>,
}

impl Nester<'_> {
    fn run(mut self, pairs: &[Pair]) -> Function {
        let mut steps = vec![Step::Copy(0..self.source.insts.len())];
        while let Some(step) = steps.pop() {
            match step {
                Step::Copy(range) => {
                    let pair = pairs.get(pairs.partition_point(|pair| pair.outer < range.start));
                    let pair = pair.filter(|pair| pair.outer < range.end);
                    (range.start..pair.map_or(range.end, |pair| pair.outer + 1)).for_each(|at| self.copy(at));
                    steps.extend(pair.into_iter().flat_map(|&pair| self.steps(pair, range.end).into_iter().rev()));
                }
                Step::Skip(pair, exit) => {
                    self.reach_test(pair, exit);
                    self.copy_records(pair.skip);
                    let values = self.arguments(pair.skip);
                    self.leave(pair, &values[1..]);
                }
                Step::Enter(pair, exit) => {
                    self.reach_test(pair, exit);
                    self.copy_instruction(pair.inner);
                }
                Step::Leave(pair) => self.leave(pair, &Values::from_slice(&self.map[self.results(pair)])),
                Step::Close(pair) => {
                    self.map[pair.inner - 1] = Value::NONE;
                    (pair.inner_end..self.results(pair).end).for_each(|at| self.copy_instruction(at));
                }
            }
        }
        self.out
    }

    /// What follows the first `If` itself, up to `end`.
    fn steps(&self, pair: Pair, end: usize) -> Vec<Step> {
        let (mut steps, mut start) = (Vec::new(), pair.outer + 1);
        for exit in pair.exits {
            steps.push(Step::Copy(start..exit));
            if self.source.args(Value::at(exit))[1].is_constant() {
                steps.push(Step::Skip(pair, exit));
            } else {
                let second = Step::Copy(pair.inner + 1..self.results(pair).end);
                steps.extend([Step::Enter(pair, exit), second, Step::Leave(pair)]);
            }
            start = exit + 1;
        }
        steps.extend([Step::Close(pair), Step::Copy(self.results(pair).end..end)]);
        steps
    }

    fn results(&self, pair: Pair) -> Range<usize> {
        pair.inner_end + 1..pair.inner_end + 1 + self.source.phis_after(Value::at(pair.inner_end)).len()
    }

    /// Goes from an exit of the first `If` to the second, and emits only the records on the way.
    fn reach_test(&mut self, pair: Pair, exit: usize) {
        self.map[pair.inner - 1] = self.arguments(exit)[1];
        [exit, pair.inner - 2, pair.inner - 1, pair.inner].into_iter().for_each(|at| self.copy_records(at));
    }

    fn leave(&mut self, pair: Pair, values: &[Value]) {
        let args = [&[self.map[pair.outer]], values].concat();
        self.out.push(Op::Exit, Type::VOID, &args, self.source.insts[pair.skip].span, false);
    }

    fn arguments(&self, at: usize) -> Values {
        mapped_args(self.source, &self.map, Value::at(at))
    }

    fn copy_records(&mut self, at: usize) {
        self.out.copy_records(self.source, Value::at(at), &self.map);
    }

    fn copy(&mut self, at: usize) {
        self.copy_records(at);
        self.copy_instruction(at);
    }

    fn copy_instruction(&mut self, at: usize) {
        copy_instruction(&mut self.out, self.source, &mut self.map, Value::at(at));
    }
}
