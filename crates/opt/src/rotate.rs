//! Moves the test of a `for` or `while` loop to its end, behind one copy that guards the way in.
//!
//! Some drivers are tuned for this shape, and each iteration takes one branch fewer.

use std::ops::Range;

use hlslc_interface::BranchHint;
use hlslc_ir::{Effect, Function, Module, Op, Pool, Type, TypeKind, Value};

use crate::shape::{Values, copy_instruction, holds_resource, mapped_args};

/// The most instructions that a condition may take, since it is copied.
const LONGEST_CONDITION: usize = 16;
/// `If`, `Exit`, `Else`, `Exit`, `End`.
const BRANCH_LENGTH: usize = 5;

/// The start of a loop that first decides whether to go on.
#[derive(Clone)]
struct Test {
    phis: Range<usize>,
    /// The `If`. What is between the `Phi`s and it has no effect.
    branch: usize,
    /// The `Exit` that leaves the loop.
    leave: usize,
}

impl Test {
    fn leaves_if_true(&self) -> bool {
        self.leave == self.branch + 1
    }
}

/// A rotated loop that is being copied.
struct Open {
    test: Test,
    /// In the source.
    end: usize,
    guard: Value,
    /// The loop's results if it does not run at all.
    skipped: Values,
}

/// It leaves unused instructions and constant conditions, so [`clean_up`](crate::clean_up) must follow.
pub fn rotate_loops(module: &mut Module) {
    for function in &mut module.functions {
        if function.insts.iter().any(|inst| matches!(inst.op, Op::Loop(_))) {
            let map = vec![Value::NONE; function.insts.len()];
            *function = Rotator { source: function, out: function.without_body(), map }.run(&module.pool);
        }
    }
}

fn find_test(function: &Function, pool: &Pool, start: usize, end: usize) -> Option<Test> {
    let phis = start + 1..start + 1 + function.phis_after(Value::at(start)).len();
    let has_effect = |&at: &usize| {
        let effect = function.effect(pool, function.insts[at].op, function.args(Value::at(at)));
        !matches!(effect, Effect::Pure | Effect::ConstantRead)
    };
    let branch = (phis.end..end).take(LONGEST_CONDITION + 1).find(has_effect)?;
    let ops: [Op; BRANCH_LENGTH] = function.insts[branch..].first_chunk()?.map(|inst| inst.op);
    let [Op::If(_), Op::Exit, Op::Else, Op::Exit, Op::End] = ops else { return None };
    let target = |exit: usize| function.args(Value::at(exit))[0].index();
    let leave = match (target(branch + 1), target(branch + 3)) {
        targets if targets == (start, branch) => branch + 1,
        targets if targets == (branch, start) => branch + 3,
        _ => return None,
    };
    // The guard adds a `Phi` for each result, and a resource must stay traceable to its binding.
    let is_plain = |ty| !holds_resource(&pool.types, ty) && !matches!(pool.types.kind(ty), TypeKind::Pointer(..));
    let mut carried = phis.clone().map(Value::at).chain(function.phis_after(Value::at(end)));
    let has_body = !matches!(function.insts[branch + BRANCH_LENGTH].op, Op::Repeat | Op::Phi);
    (has_body && function.insts[end - 1].op == Op::Repeat && carried.all(|phi| is_plain(function.inst(phi).ty)))
        .then_some(Test { phis, branch, leave })
}

struct Rotator<'a> {
    source: &'a Function,
    out: Function,
    map: Vec<Value>,
}

impl Rotator<'_> {
    fn run(mut self, pool: &Pool) -> Function {
        let (brackets, mut open, mut at) = (self.source.brackets(), Vec::<Open>::new(), 0);
        while let Some(inst) = self.source.insts.get(at) {
            if let Op::Loop(_) = inst.op
                && let end = brackets[at] as usize
                && let Some(test) = find_test(self.source, pool, at, end)
            {
                open.push(self.open(at, end, test.clone()));
                at = test.branch + BRANCH_LENGTH;
            } else if let Some(rotated) = open.pop_if(|rotated| rotated.end - 1 == at) {
                at = self.close(rotated);
            } else {
                self.copy(at..at + 1);
                at += 1;
            }
        }
        self.out
    }

    fn arguments(&self, at: usize) -> Values {
        mapped_args(self.source, &self.map, Value::at(at))
    }

    fn copy(&mut self, instructions: Range<usize>) {
        for at in instructions {
            self.out.copy_records(self.source, Value::at(at), &self.map);
            self.copy_instruction(at);
        }
    }

    fn copy_instruction(&mut self, at: usize) {
        copy_instruction(&mut self.out, self.source, &mut self.map, Value::at(at));
    }

    fn emit(&mut self, test: &Test, op: Op, args: &[Value]) -> Value {
        self.out.push(op, Type::VOID, args, self.source.insts[test.branch].span, false)
    }

    fn exit(&mut self, test: &Test, construct: Value, values: &[Value]) {
        self.emit(test, Op::Exit, &[&[construct], values].concat());
    }

    /// Computes the condition for these values of the loop's `Phi`s.
    fn copy_condition(&mut self, test: &Test, values: &[Value]) {
        self.map[test.phis.clone()].copy_from_slice(values);
        self.copy(test.phis.end..test.branch);
    }

    fn open(&mut self, start: usize, end: usize, test: Test) -> Open {
        self.out.copy_records(self.source, Value::at(start), &self.map);
        let first: Values = test.phis.clone().map(|phi| self.arguments(phi)[0]).collect();
        self.copy_condition(&test, &first);
        let skipped = Values::from_slice(&self.arguments(test.leave)[1..]);
        let guard = self.emit(&test, Op::If(BranchHint::None), &self.arguments(test.branch));
        if test.leaves_if_true() {
            self.exit(&test, guard, &skipped);
            self.emit(&test, Op::Else, &[]);
        }
        // The body may use parts of the condition.
        self.copy_instruction(start);
        self.copy(start + 1..test.branch);
        Open { test, end, guard, skipped }
    }

    /// Returns where the source goes on.
    fn close(&mut self, Open { test, end, guard, skipped }: Open) -> usize {
        let (repeat, results) = (self.arguments(end - 1), end + 1..end + 1 + skipped.len());
        self.out.copy_records(self.source, Value::at(end - 1), &self.map);
        self.copy_condition(&test, &repeat[1..]);
        self.copy(test.branch..test.branch + BRANCH_LENGTH);
        self.emit(&test, Op::Repeat, &repeat);
        self.copy(end..results.end);
        self.exit(&test, guard, &Values::from_slice(&self.map[results.clone()]));
        if !test.leaves_if_true() {
            self.emit(&test, Op::Else, &[]);
            self.exit(&test, guard, &skipped);
        }
        self.copy(end..results.end);
        results.end
    }
}
