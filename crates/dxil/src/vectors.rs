//! Joins scalar operations into the vector operations of Shader Model 6.9, once the optimiser has seen them apart.
//!
//! It starts where a vector is needed whole, at a store, a call or a return, and works back for as long as every lane is
//! the same operation. No scalar is computed twice: a lane that has another use ends the search.

use hlslc_ir::{Binary, Builder, Effect, Function, Math, Module, Op, Pool, Type, Value};
use rustc_hash::FxHashMap;

use crate::operation::Operation;

pub fn join_lanes(module: &mut Module) {
    for function in &mut module.functions {
        let is_root = |&value: &Value| {
            let inst = function.inst(value);
            matches!(inst.op, Op::Construct) && module.pool.types.as_long_vector(inst.ty).is_some()
        };
        let roots: Vec<Value> = function.values().filter(is_root).collect();
        if !roots.is_empty() {
            let plan = Plan::new(function, &module.pool, &roots);
            *function = plan.apply(Builder::new(&mut module.pool, function.without_body()));
        }
    }
}

/// The values of a vector's lanes.
type Lanes = Vec<Value>;

enum Source {
    /// Each lane is inserted.
    Scalars,
    /// They are all the lanes of this vector, in order.
    Whole(Value),
    /// The first lane's operation, on these groups.
    Operation(Vec<usize>),
}

struct Plan<'a> {
    function: &'a Function,
    groups: Vec<(Lanes, Source)>,
    known: FxHashMap<Lanes, usize>,
    /// The group of each `Construct`.
    roots: FxHashMap<Value, usize>,
}

fn has_vector_form(function: &Function, pool: &Pool, value: Value) -> bool {
    let (inst, args) = (function.inst(value), function.args(value));
    // The writer works round the constants that the validator refuses, but only in scalars.
    let is_infinite = |&arg: &Value| pool.as_float(arg).is_some_and(f64::is_infinite);
    inst.ty.as_scalar().is_some()
        && match inst.op {
            Op::Binary(Binary::Divide | Binary::Remainder) => !pool.is_zero(args[1]) && !pool.is_undefined(args[1]),
            Op::Math(function) => function != Math::Dot && !args.iter().any(is_infinite),
            Op::Binary(_) | Op::Compare(_) | Op::Negate | Op::Not | Op::Select | Op::Convert | Op::Bitcast => true,
            op => matches!(Operation::of(op), Some(Operation::FirstbitHi | Operation::FirstbitSHi)),
        }
}

impl<'a> Plan<'a> {
    fn new(function: &'a Function, pool: &Pool, roots: &[Value]) -> Plan<'a> {
        let mut plan = Plan { function, groups: Vec::new(), known: FxHashMap::default(), roots: FxHashMap::default() };
        plan.roots = roots.iter().map(|&root| (root, plan.group(function.args(root).to_vec()))).collect();
        let mut next = 0;
        while let Some((lanes, _)) = plan.groups.get(next) {
            plan.groups[next].1 = plan.source(pool, &lanes.clone());
            next += 1;
        }
        while plan.give_up_shared_lanes() {}
        plan
    }

    fn group(&mut self, lanes: Lanes) -> usize {
        *self.known.entry(lanes).or_insert_with_key(|lanes| {
            self.groups.push((lanes.clone(), Source::Scalars));
            self.groups.len() - 1
        })
    }

    fn source(&mut self, pool: &Pool, lanes: &[Value]) -> Source {
        let function = self.function;
        let Some((op, args)) = function.definition(lanes[0]) else { return Source::Scalars };
        if let (Op::Extract(_), &[whole]) = (op, args) {
            let is_as_long =
                pool.types.as_long_vector(function.type_of(pool, whole)).is_some_and(|it| it.1 as usize == lanes.len());
            let is_in_order =
                (0..).zip(lanes).all(|(at, &lane)| function.definition(lane) == Some((Op::Extract(at), args)));
            return if is_as_long && is_in_order { Source::Whole(whole) } else { Source::Scalars };
        }
        let form = |lane: Value| {
            let (op, args) = function.definition(lane).filter(|_| has_vector_form(function, pool, lane))?;
            Some((op, function.inst(lane).ty, function.inst(lane).precise, function.type_of(pool, args[0])))
        };
        // One value in every lane is cheaper computed once.
        if lanes[0] == lanes[1] || form(lanes[0]).is_none() || lanes.iter().any(|&lane| form(lane) != form(lanes[0])) {
            return Source::Scalars;
        }
        let operand = |at| lanes.iter().map(|&lane| function.args(lane)[at]).collect();
        Source::Operation((0..args.len()).map(|at| self.group(operand(at))).collect())
    }

    /// The groups that the roots still reach.
    fn live_groups(&self) -> Vec<bool> {
        let (mut is_live, mut work) = (vec![false; self.groups.len()], Vec::from_iter(self.roots.values().copied()));
        while let Some(group) = work.pop() {
            if let (false, Source::Operation(operands)) =
                (std::mem::replace(&mut is_live[group], true), &self.groups[group].1)
            {
                work.extend(operands);
            }
        }
        is_live
    }

    /// For each instruction, whether the rewritten function still has it.
    fn kept(&self) -> Vec<bool> {
        let function = self.function;
        let mut kept = vec![false; function.insts.len()];
        let keep = |kept: &mut [bool], values: &[Value]| {
            values.iter().filter(|it| !it.is_constant()).for_each(|it| kept[it.index()] = true)
        };
        for ((lanes, source), _) in self.groups.iter().zip(self.live_groups()).filter(|it| it.1) {
            match source {
                Source::Scalars => keep(&mut kept, lanes),
                &Source::Whole(whole) => keep(&mut kept, &[whole]),
                Source::Operation(_) => {}
            }
        }
        for value in function.values().rev() {
            kept[value.index()] |= function.inst(value).op.effect() != Effect::Pure;
            if kept[value.index()] && !self.roots.contains_key(&value) {
                keep(&mut kept, function.args(value));
            }
        }
        kept
    }

    /// Says whether there was a group with a lane that is needed as a scalar too.
    fn give_up_shared_lanes(&mut self) -> bool {
        let (kept, mut changed) = (self.kept(), false);
        for (lanes, source) in &mut self.groups {
            if matches!(source, Source::Operation(_)) && lanes.iter().any(|lane| kept[lane.index()]) {
                (*source, changed) = (Source::Scalars, true);
            }
        }
        changed
    }

    fn apply(&self, mut out: Builder) -> Function {
        let (function, kept) = (self.function, self.kept());
        // A vector is made right after its last lane, where all that it needs is known.
        let mut due: FxHashMap<Value, Vec<usize>> = FxHashMap::default();
        for (group, _) in self.live_groups().into_iter().enumerate().filter(|it| it.1) {
            if let (lanes, Source::Operation(_)) = &self.groups[group] {
                due.entry(lanes.iter().copied().max().unwrap_or(Value::NONE)).or_default().push(group);
            }
        }
        let (mut copies, mut vectors) = (Vec::new(), vec![Value::NONE; self.groups.len()]);
        for value in function.values() {
            let inst = function.inst(value);
            out.function.copy_records(function, value, &copies);
            (out.span, out.precise) = (inst.span, inst.precise);
            let copy_of = |&arg: &Value| if arg.is_constant() { arg } else { copies[arg.index()] };
            let vector = |out: &mut Builder, vectors: &[Value], group: usize| match &self.groups[group] {
                (_, Source::Operation(_)) => vectors[group],
                (_, Source::Whole(whole)) => copy_of(whole),
                (lanes, Source::Scalars) => {
                    let lane = function.type_of(out.pool, lanes[0]);
                    let ty = vector_type(out.pool, lane, lanes.len());
                    out.construct(ty, &Vec::from_iter(lanes.iter().map(copy_of)))
                }
            };
            for &group in due.get(&value).into_iter().flatten() {
                let (lanes, Source::Operation(operands)) = &self.groups[group] else { continue };
                let args: Vec<_> = operands.iter().map(|&operand| vector(&mut out, &vectors, operand)).collect();
                let ty = vector_type(out.pool, inst.ty, lanes.len());
                vectors[group] = out.emit(inst.op, ty, &args);
            }
            let copy = match self.roots.get(&value) {
                _ if !kept[value.index()] => Value::NONE,
                Some(&group) => vector(&mut out, &vectors, group),
                None => out.emit(inst.op, inst.ty, &Vec::from_iter(function.args(value).iter().map(copy_of))),
            };
            copies.push(copy);
        }
        out.function
    }
}

fn vector_type(pool: &mut Pool, lane: Type, length: usize) -> Type {
    pool.types.long_vector(lane.as_scalar().expect("a lane is a scalar"), length as u32)
}
