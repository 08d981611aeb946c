//! Finds the one resource behind each handle, and which indices are non-uniform.

use hlslc_ir::{Function, Module, Op, Pool, Value};
use hlslc_opt::Lists;
use hlslc_source::Diagnostics;
use rustc_hash::FxHashMap;

use crate::operation::Operation;
use crate::target::HandleSource;
use crate::target::{operations, partners};

/// The constants that a value can be.
#[derive(Clone, Copy, PartialEq)]
enum Candidates {
    None,
    One(Value),
    Several,
}

impl Candidates {
    fn merge(self, other: Candidates) -> Candidates {
        match (self, other) {
            (Candidates::None, either) | (either, Candidates::None) => either,
            _ if self == other => self,
            _ => Candidates::Several,
        }
    }
}

/// Calls `flow` with each value that goes into a phi or into memory, and the phi or the memory's root.
fn for_each_transfer(function: &Function, mut flow: impl FnMut(Value, Value)) {
    let ends = partners(function);
    for value in function.values() {
        let args = function.args(value);
        let marker = match function.inst(value).op {
            Op::Exit => ends[args[0].index()],
            Op::Repeat => args[0],
            Op::Fallthrough => Value::at(value.index() + 1),
            Op::Store => {
                flow(args[1], function.pointer_root(args[0]));
                continue;
            }
            _ => continue,
        };
        args[1..].iter().zip(function.phis_after(marker)).for_each(|(&from, phi)| flow(from, phi));
    }
}

/// For each value, those that are computed from it in some way, or that it is transferred to.
struct Successors {
    /// The constants' lists come after the instructions'.
    lists: Lists,
    instructions: usize,
}

impl Successors {
    /// `sources` picks the operands that count.
    fn new(function: &Function, pool: &Pool, sources: impl Fn(Op, &[Value]) -> &[Value]) -> Successors {
        let instructions = function.insts.len();
        let mut this = Successors { lists: Lists::new(instructions + pool.constant_count()), instructions };
        let mut add = |from, to| this.lists.push(this.owner(from), to);
        for_each_transfer(function, &mut add);
        for value in function.values() {
            let (op, args) = (function.inst(value).op, function.args(value));
            if matches!(op, Op::Load) {
                add(function.pointer_root(args[0]), value);
            }
            sources(op, args).iter().for_each(|&from| add(from, value));
        }
        this
    }

    fn owner(&self, value: Value) -> Value {
        if value.is_constant() { Value::at(self.instructions + value.index()) } else { value }
    }

    fn of(&self, value: Value) -> impl Iterator<Item = Value> {
        self.lists.of(self.owner(value))
    }
}

fn candidates(function: &Function, pool: &Pool) -> FxHashMap<Value, Candidates> {
    let successors = Successors::new(function, pool, |op, args| match op {
        Op::Select => &args[1..],
        Op::Phi => args,
        _ => &[],
    });
    let is_passive = |value| match function.definition(value) {
        Some((op, _)) => matches!(op, Op::Select | Op::Phi | Op::Load | Op::Variable),
        None => pool.as_bits(value).is_none(),
    };
    let origins = function.all_args().filter(|&value| successors.of(value).next().is_some() && !is_passive(value));
    let mut known: FxHashMap<_, _> =
        origins.map(|it| (it, if it.is_constant() { Candidates::One(it) } else { Candidates::Several })).collect();
    let mut pending: Vec<_> = known.keys().copied().collect();
    while let Some(value) = pending.pop() {
        let from = known[&value];
        for next in successors.of(value) {
            let to = known.entry(next).or_insert(Candidates::None);
            if std::mem::replace(to, to.merge(from)) != *to {
                pending.push(next);
            }
        }
    }
    known
}

/// Makes the source of every handle a constant. Returns whether any was not one already.
pub fn resolve(module: &mut Module, diagnostics: &mut Diagnostics) -> bool {
    let mut changed = false;
    for function in &mut module.functions {
        let handles = operations(function).filter(|&(_, operation, _)| operation == Operation::CreateHandle);
        let open: Vec<_> = handles.filter(|it| module.pool.as_bits(it.2[0]).is_none()).map(|it| it.0).collect();
        if open.is_empty() {
            continue;
        }
        let known = candidates(function, &module.pool);
        for handle in open {
            let span = function.inst(handle).span;
            match known.get(&function.args(handle)[0]) {
                Some(&Candidates::One(source)) => function.args_mut(handle)[0] = source,
                Some(Candidates::Several) => diagnostics.error(span, "this may be one of several different resources"),
                _ => diagnostics.error(span, "this resource is used before it is given a value"),
            }
        }
        changed = true;
    }
    changed
}

/// Gives each handle the type of its resource, which a library that was only passed the resource could not know.
pub fn take_declared_types(module: &mut Module, diagnostics: &mut Diagnostics) {
    for function in &mut module.functions {
        let handles: Vec<_> =
            operations(function).filter(|it| it.1 == Operation::CreateHandle).map(|it| it.0).collect();
        for handle in handles {
            let Some(HandleSource::Global(id)) = HandleSource::of_handle(function, &module.pool, handle) else {
                continue;
            };
            match module.globals.get(id.index()).filter(|global| global.resource().is_some()) {
                Some(global) => function.insts[handle.index()].ty = module.pool.types.innermost(global.ty),
                None => diagnostics.error(function.span, "a resource is used before it is given a value"),
            }
        }
    }
}

/// For each instruction, whether it is computed from `NonUniformResourceIndex`. Empty if none is.
pub fn non_uniform_values(function: &Function, pool: &Pool) -> Vec<bool> {
    let mut pending: Vec<_> =
        function.values().filter(|&value| matches!(function.inst(value).op, Op::NonUniform)).collect();
    if pending.is_empty() {
        return Vec::new();
    }
    let successors = Successors::new(function, pool, |op, args| match op {
        Op::Target(_) | Op::Access | Op::Load | Op::Call(_) => &[],
        _ if op.opens_construct() || op.is_terminator() => &[],
        _ => args,
    });
    let mut tainted = vec![false; function.insts.len() + pool.constant_count()];
    while let Some(value) = pending.pop() {
        if !std::mem::replace(&mut tainted[successors.owner(value).index()], true) {
            pending.extend(successors.of(value));
        }
    }
    tainted.truncate(function.insts.len());
    tainted
}
