//! Splits variables, and turns their parts into values.

mod plan;
mod records;

use hlslc_ir::{Builder, Compare, Effect, Function, Inst, Op, Pool, Type, Value};

use crate::shape::{Values, access_path, constant_index};
pub use plan::{DynamicReads, LastStores};
use plan::{Node, Plan};
use records::Residents;

pub type Fresh = fn(&mut Pool, Type) -> Value;

/// With `dynamic_reads`, it may make an `ExtractDynamic` of an array or a matrix. Says whether anything changed.
/// `fresh` gives what a variable holds before its first store.
pub fn promote(
    function: &mut Function,
    pool: &mut Pool,
    dynamic_reads: DynamicReads,
    last_stores: LastStores,
    fresh: Fresh,
) -> bool {
    let Some(plan) = Plan::new(function, pool, dynamic_reads, last_stores) else { return false };
    let mut promoter = Promoter {
        source: function,
        out: Builder::new(pool, function.without_body()),
        map: Vec::with_capacity(function.insts.len()),
        current: vec![Value::NONE; plan.nodes.len()],
        plan: &plan,
        fresh,
        open: Vec::new(),
        saved: Vec::new(),
        opened: 0,
        after_phis: None,
        args: Vec::new(),
        residents: Residents::default(),
    };
    function.values().for_each(|value| promoter.visit(value));
    promoter.out.function.forget_memory(&promoter.residents.stale);
    *function = promoter.out.function;
    true
}

struct Open {
    /// In the source.
    start: Value,
    /// Its index in the plan.
    construct: usize,
    /// Where the values that its changed nodes had on entry start in `saved`.
    saved: usize,
}

/// The `Phi`s to add once the source's own have been copied.
#[derive(Clone, Copy)]
enum NewPhis {
    /// Of a loop, or of a case that the one before falls into.
    Entry(usize),
    Results(usize),
}

struct Promoter<'a> {
    source: &'a Function,
    out: Builder<'a>,
    map: Vec<Value>,
    plan: &'a Plan,
    fresh: Fresh,
    /// For each node its value (none before its first store), or its address if it stays in memory.
    current: Vec<Value>,
    open: Vec<Open>,
    saved: Vec<Value>,
    opened: usize,
    after_phis: Option<NewPhis>,
    args: Vec<Value>,
    residents: Residents,
}

impl<'a> Promoter<'a> {
    fn visit(&mut self, value: Value) {
        let (inst, args) = (self.source.inst(value), self.source.args(value));
        if !matches!(inst.op, Op::Phi)
            && let Some(phis) = self.after_phis.take()
        {
            self.add_phis(phis);
        }
        if !self.source.records.is_empty() {
            self.copy_records(value);
        }
        if inst.op.effect() != Effect::Control && !args.iter().any(|&arg| self.plan.owner(arg).is_some()) {
            return self.map.push(self.out.function.push_copy(self.source, inst, &self.map));
        }
        (self.out.span, self.out.precise) = (inst.span, inst.precise);
        let owner =
            if matches!(inst.op, Op::Variable) { Some(&value) } else { args.first() }.and_then(|&v| self.plan.owner(v));
        let copy = match (inst.op, owner) {
            (Op::Variable, Some(variable)) => {
                self.declare(self.plan.variables[variable].node);
                Value::NONE
            }
            // Each use of a pointer into a variable follows its path again.
            (Op::Access, Some(_)) => Value::NONE,
            (Op::Load, Some(variable)) => self.load(variable, args[0]),
            (Op::Store, Some(variable)) => {
                if value.index() as u32 <= self.plan.variables[variable].last_read {
                    self.store(variable, args[0], args[1].mapped(&self.map));
                }
                self.record_store(variable, value);
                Value::NONE
            }
            _ => self.copy(value, inst, args),
        };
        self.map.push(copy);
    }

    fn copy(&mut self, value: Value, inst: &Inst, source_args: &[Value]) -> Value {
        let mut args = std::mem::take(&mut self.args);
        args.clear();
        for &arg in source_args {
            args.push(match self.plan.owner(arg) {
                Some(variable) => {
                    let (node, rest) = self.locate(variable, arg);
                    self.address(node, &rest)
                }
                None => arg.mapped(&self.map),
            });
        }
        match inst.op {
            Op::Block | Op::If(_) | Op::Switch(_) | Op::Loop(_) => self.open_construct(value, inst.op),
            Op::Else | Op::Case { .. } => self.next_region(value),
            Op::End => self.close_construct(),
            Op::Exit | Op::Repeat | Op::Fallthrough => self.give_values(inst.op, source_args[0], &mut args),
            _ => {}
        }
        let copy = self.out.emit(inst.op, inst.ty, &args);
        self.args = args;
        copy
    }

    fn changed(&self, construct: usize) -> &'a [u32] {
        &self.plan.constructs[construct].changed
    }

    fn is_read_after(&self, construct: usize, node: u32) -> bool {
        self.plan.variables[self.node(node).variable as usize].last_read > self.plan.constructs[construct].end
    }

    fn open_construct(&mut self, start: Value, op: Op) {
        let construct = self.opened;
        self.opened += 1;
        self.open.push(Open { start, construct, saved: self.saved.len() });
        match op {
            Op::Loop(_) => self.after_phis = Some(NewPhis::Entry(construct)),
            Op::Block => {}
            _ => self.saved.extend(self.changed(construct).iter().map(|&node| self.current[node as usize])),
        }
    }

    fn next_region(&mut self, marker: Value) {
        let Some(&Open { construct, saved, .. }) = self.open.last() else { return };
        for (&node, &value) in self.changed(construct).iter().zip(&self.saved[saved..]) {
            self.current[node as usize] = value;
        }
        if matches!(self.source.insts[marker.index() - 1].op, Op::Fallthrough) {
            self.after_phis = Some(NewPhis::Entry(construct));
        }
    }

    fn close_construct(&mut self) {
        if let Some(open) = self.open.pop() {
            self.saved.truncate(open.saved);
            self.after_phis = Some(NewPhis::Results(open.construct));
        }
    }

    fn give_values(&mut self, op: Op, target: Value, args: &mut Vec<Value>) {
        let construct = self.open[self.open.partition_point(|open| open.start < target)].construct;
        for &node in self.changed(construct) {
            if !matches!(op, Op::Exit) || self.is_read_after(construct, node) {
                args.push(self.value_of(node));
            }
        }
    }

    fn add_phis(&mut self, phis: NewPhis) {
        let (NewPhis::Entry(construct) | NewPhis::Results(construct)) = phis;
        for &node in self.changed(construct) {
            let ty = self.node(node).ty;
            self.current[node as usize] = match phis {
                NewPhis::Entry(_) => {
                    let first = self.value_of(node);
                    self.out.emit(Op::Phi, ty, &[first])
                }
                NewPhis::Results(_) if self.is_read_after(construct, node) => self.out.emit(Op::Phi, ty, &[]),
                NewPhis::Results(_) => Value::NONE,
            };
        }
        self.changed(construct).iter().for_each(|&node| self.record_node(node));
    }

    fn node(&self, node: u32) -> &'a Node {
        &self.plan.nodes[node as usize]
    }

    fn declare(&mut self, node: u32) {
        let Node { ty, in_memory, children, .. } = self.node(node);
        if *in_memory {
            self.current[node as usize] = self.out.variable(*ty);
        } else {
            children.clone().for_each(|child| self.declare(child));
        }
    }

    /// The node that a pointer leads into, and the indices that go on from there.
    fn locate(&self, variable: usize, pointer: Value) -> (u32, Values) {
        if matches!(self.source.inst(pointer).op, Op::Variable) {
            return (self.plan.variables[variable].node, Values::new());
        }
        let path = access_path(self.source, pointer).1;
        let (node, rest) = self.plan.descend(self.out.pool, variable, &path);
        (node, rest.iter().map(|&index| index.mapped(&self.map)).collect())
    }

    fn address(&mut self, node: u32, path: &[Value]) -> Value {
        path.iter().fold(self.current[node as usize], |pointer, &index| self.out.access(pointer, index))
    }

    fn value_of(&mut self, node: u32) -> Value {
        let Node { ty, in_memory, children, .. } = self.node(node);
        let current = self.current[node as usize];
        if *in_memory {
            self.out.load(current)
        } else if children.is_empty() {
            current.present().unwrap_or_else(|| (self.fresh)(self.out.pool, *ty))
        } else {
            let parts: Values = children.clone().map(|child| self.value_of(child)).collect();
            self.out.construct(*ty, &parts)
        }
    }

    fn set(&mut self, node: u32, value: Value) {
        let Node { in_memory, children, .. } = self.node(node);
        if *in_memory {
            self.out.store(self.current[node as usize], value);
        } else if children.is_empty() {
            self.current[node as usize] = value;
        } else {
            for (index, child) in (0..).zip(children.clone()) {
                let part = self.out.extract(value, index);
                self.set(child, part);
            }
        }
    }

    fn load(&mut self, variable: usize, pointer: Value) -> Value {
        let (node, path) = self.locate(variable, pointer);
        if self.node(node).in_memory {
            let address = self.address(node, &path);
            return self.out.load(address);
        }
        let mut value = self.value_of(node);
        for index in path {
            let whole = self.out.type_of(value);
            value = match constant_index(self.out.pool, whole, index) {
                Some(part) => self.out.extract(value, part),
                None => self.out.emit(Op::ExtractDynamic, self.out.pool.types.part(whole, 0), &[value, index]),
            };
        }
        value
    }

    fn store(&mut self, variable: usize, pointer: Value, value: Value) {
        let (node, path) = self.locate(variable, pointer);
        if self.node(node).in_memory {
            let address = self.address(node, &path);
            self.out.store(address, value);
        } else if !path.is_empty() {
            let whole = self.value_of(node);
            let changed = self.with_part(whole, &path, value);
            self.set(node, changed);
        } else {
            self.set(node, value);
        }
    }

    /// `whole`, with `value` in place of the part that `path` leads to.
    fn with_part(&mut self, whole: Value, path: &[Value], value: Value) -> Value {
        let Some((&index, rest)) = path.split_first() else { return value };
        let ty = self.out.type_of(whole);
        if let Some(index) = constant_index(self.out.pool, ty, index) {
            let part = if rest.is_empty() { value } else { self.out.extract(whole, index) };
            let part = self.with_part(part, rest, value);
            return self.out.insert(whole, index, part);
        }
        if ty.as_vector().is_some() {
            return self.with_any_component(whole, index, value);
        }
        let mut parts = self.out.parts(whole);
        for (position, part) in (0..).zip(&mut parts) {
            let is_chosen = self.out.compare_with(Compare::Equal, index, f64::from(position));
            let changed = self.with_part(*part, rest, value);
            *part = self.out.select(is_chosen, changed, *part);
        }
        self.out.construct(ty, &parts)
    }

    fn with_any_component(&mut self, vector: Value, index: Value, component: Value) -> Value {
        let ty = self.out.type_of(vector);
        let index_type: Type = self.out.type_of(index);
        let positions: Values = (0..ty.lanes()).map(|lane| self.out.pool.number(index_type, lane.into())).collect();
        let (positions, indices) = (self.out.vector(&positions), self.out.splat(index, ty.lanes()));
        let chosen = self.out.compare(Compare::Equal, indices, positions);
        let components = self.out.splat(component, ty.lanes());
        self.out.select(chosen, components, vector)
    }
}
