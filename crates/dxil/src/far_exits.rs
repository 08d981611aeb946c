//! Makes a jump that passes the end of a loop or a switch stop there, and go on from there by a flag.
//!
//! DXIL allows any reducible flow, but Proton's converter has to find structure in it again, and fails on some tangles
//! of far jumps. No code is copied or moved, so every operation keeps its set of lanes.

use hlslc_interface::BranchHint;
use hlslc_ir::{Builder, Function, Module, Op, Pool, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::target::{OPAQUE_TRUE, partners};

pub fn shorten_far_exits(module: &mut Module) {
    for function in &mut module.functions {
        shorten(function, &mut module.pool, &FxHashSet::default());
    }
}

/// Jumps stop at the ends of the `funnels` too, and there by a flag that drivers do not fold.
pub fn shorten(function: &mut Function, pool: &mut Pool, funnels: &FxHashSet<Value>) {
    if funnels.is_empty() && !function.insts.iter().any(|inst| matches!(inst.op, Op::Loop(_) | Op::Switch(_))) {
        return;
    }
    let plan = Plan::new(function, funnels);
    if !plan.passing.is_empty() {
        let out = Builder::new(pool, function.without_body());
        *function = Rewriter { plan, out, copies: Vec::with_capacity(function.insts.len()) }.run();
    }
}

struct Plan<'a> {
    function: &'a Function,
    partners: Vec<Value>,
    funnels: &'a FxHashSet<Value>,

    /// The constructs around the current point, outermost first.
    open: Vec<Value>,
    /// For a construct, the farther ones that are left by way of its end.
    passing: FxHashMap<Value, Vec<Value>>,
}

impl<'a> Plan<'a> {
    fn new(function: &'a Function, funnels: &'a FxHashSet<Value>) -> Plan<'a> {
        let mut plan =
            Plan { function, partners: partners(function), funnels, open: Vec::new(), passing: FxHashMap::default() };
        for value in function.values() {
            match function.inst(value).op {
                op if op.opens_construct() => plan.open.push(value),
                Op::Exit => plan.note_exit(function.args(value)[0]),
                Op::End => {
                    let passing = plan.open.pop().and_then(|left| plan.passing.get(&left).cloned());
                    passing.into_iter().flatten().for_each(|target| plan.note_exit(target));
                }
                _ => {}
            }
        }
        plan
    }

    fn note_exit(&mut self, target: Value) {
        let step = self.first_step(target);
        if step != target {
            let passing = self.passing.entry(step).or_default();
            if !passing.contains(&target) {
                passing.push(target);
            }
        }
    }

    /// The construct that an exit to `target` leaves first.
    fn first_step(&self, target: Value) -> Value {
        let mut crossed = self.open.iter().rev().take_while(|&&construct| construct != target);
        let is_obstacle = |&&construct: &&Value| {
            matches!(self.function.inst(construct).op, Op::Loop(_) | Op::Switch(_)) || self.funnels.contains(&construct)
        };
        *crossed.find(is_obstacle).unwrap_or(&target)
    }

    fn results(&self, construct: Value) -> impl Iterator<Item = Type> + use<'a> {
        let function = self.function;
        function.phis_after(self.partners[construct.index()]).map(|phi| function.inst(phi).ty)
    }

    fn passing(&self, construct: Value) -> &[Value] {
        self.passing.get(&construct).map_or(&[], Vec::as_slice)
    }

    /// Whether nothing follows its end but exits to farther constructs, so that the last of those needs no test.
    fn is_only_passed(&self, construct: Value) -> bool {
        let next = self.partners[construct.index()].index() + 1;
        matches!(self.function.insts[next].op, Op::Unreachable)
    }
}

struct Rewriter<'a> {
    plan: Plan<'a>,
    out: Builder<'a>,
    copies: Vec<Value>,
}

impl Rewriter<'_> {
    fn run(mut self) -> Function {
        let function = self.plan.function;
        while let Some(inst) = function.insts.get(self.copies.len()) {
            let value = Value::at(self.copies.len());
            self.out.function.copy_records(function, value, &self.copies);

            (self.out.span, self.out.precise) = (inst.span, inst.precise);
            if let (Op::Exit, [target, given @ ..]) = (inst.op, function.args_of(inst)) {
                self.exit(
                    *target,
                    &SmallVec::<[_; 16]>::from_iter(given.iter().map(|value| value.mapped(&self.copies))),
                );
                self.copies.push(Value::NONE);
                continue;
            }
            self.copies.push(self.out.function.push_copy(function, inst, &self.copies));
            if inst.op.opens_construct() {
                self.plan.open.push(value);
            } else if let Some(construct) = self.plan.open.pop_if(|_| matches!(inst.op, Op::End)) {
                self.pass_on(construct);
            }
        }
        self.out.function
    }

    /// After its own results, a construct gives a flag and the results for each exit that passes through it.
    fn exit(&mut self, target: Value, values: &[Value]) {
        let step = self.plan.first_step(target);
        let mut given = SmallVec::<[_; 16]>::new();
        for &construct in [step].iter().chain(self.plan.passing(step)) {
            if construct != step {
                given.push(match construct == target {
                    true if self.plan.funnels.contains(&step) => self.out.emit(OPAQUE_TRUE, Type::BOOL, &[]),
                    is_taken => Value::from_bool(is_taken),
                });
            }
            match construct == target {
                true => given.extend_from_slice(values),
                false => given.extend(self.plan.results(construct).map(|ty| self.out.pool.undefined(ty))),
            }
        }
        self.out.exit(self.copies[step.index()], &given);
    }

    /// Copies the phis after a construct, and goes on with the exits that pass through it.
    fn pass_on(&mut self, construct: Value) {
        let mut phi = |ty| self.out.emit(Op::Phi, ty, &[]);
        self.copies.extend(self.plan.results(construct).map(&mut phi));
        let passing = self.plan.passing(construct).iter();
        let mut pending: Vec<(Value, Value, Vec<Value>)> = passing
            .map(|&target| (target, phi(Type::BOOL), self.plan.results(target).map(&mut phi).collect()))
            .collect();
        let last = pending.pop_if(|_| self.plan.is_only_passed(construct));
        for (target, flag, values) in pending {
            let test = self.out.emit_void(Op::If(BranchHint::None), &[flag]);
            self.exit(target, &values);
            self.out.emit_void(Op::Else, &[]);
            self.out.exit(test, &[]);
            self.out.emit_void(Op::End, &[]);
        }
        if let Some((target, _, values)) = last {
            self.exit(target, &values);
            // That stands for the `Unreachable`.
            self.copies.push(Value::NONE);
        }
    }
}
