//! Turns the record that a source variable is in some memory into a record of each value that it gets there.

use hlslc_ir::{Fact, Holding, Record, ScalarCounts, Subject, Type, Value};
use hlslc_source::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Promoter;
use crate::shape::{access_path, constant_index};

#[derive(Default)]
pub struct Residents {
    /// For each variable of the plan, the source variables that are in it at this point.
    by_variable: FxHashMap<usize, Vec<(Span, Holding)>>,
    /// For each node, how many scalars of its variable come before it. Filled when it is first needed.
    starts: Vec<u32>,
    counts: ScalarCounts,
    /// The variables of the plan that have missed a store.
    outdated: FxHashSet<usize>,
    /// The same for the variables of the copy.
    pub stale: FxHashSet<Value>,
}

impl Promoter<'_> {
    /// Carries over the records that precede an instruction.
    pub(super) fn copy_records(&mut self, before: Value) {
        for record in self.source.records.before(before) {
            match record.fact.holding().and_then(|holding| Some((holding, self.plan.owner(holding.value)?))) {
                Some((holding, variable)) => self.move_in_or_out(record, holding, variable),
                None => {
                    let fact = record.fact.map(|value| value.mapped(&self.map));
                    fact.into_iter().for_each(|fact| self.out.function.record(record.span, fact));
                }
            }
        }
    }

    fn move_in_or_out(&mut self, record: &Record, holding: Holding, variable: usize) {
        self.find_starts();
        let (root, path) = access_path(self.source, holding.value);
        let node = self.plan.variables[variable].node;
        let Some(start) = self.start_of_path(self.node(node).ty, &path) else { return };
        let resident = (record.span, holding.in_whole(root, start));
        let residents = self.residents.by_variable.entry(variable).or_default();
        residents.retain(|known| *known != resident);
        let moves_in = matches!(record.fact, Fact::Memory(_));
        let is_past_use = record.before.index() as u32 > self.plan.variables[variable].last_read;
        residents.extend(moves_in.then_some(resident));
        self.for_each_leaf(node, resident.1, &mut |this, leaf, part| {
            let part = Holding { value: this.current[leaf as usize], ..part };
            let fact = match this.node(leaf).in_memory {
                true => record.fact.with(part),
                false if !moves_in => None,
                false if this.residents.outdated.contains(&variable) => Some(Fact::Value(part.unknown())),
                false => (part.value != Value::NONE || is_past_use).then_some(Fact::Value(part)),
            };
            fact.into_iter().for_each(|fact| this.out.function.record(record.span, fact));
        });
    }

    /// Records a store, even one that is left out because nothing but a debugger could see it.
    pub(super) fn record_store(&mut self, variable: usize, store: Value) {
        if self.source.records.is_empty() {
            return;
        }
        self.find_starts();
        let (pointer, stored) = (self.source.args(store)[0], self.source.args(store)[1].mapped(&self.map));
        let (node, path) = self.locate(variable, pointer);
        let is_kept = store.index() as u32 <= self.plan.variables[variable].last_read;
        if !is_kept {
            self.residents.outdated.insert(variable);
            let everything = Holding::whole(Subject::Variable(0), u32::MAX, Value::NONE);
            self.for_each_leaf(node, everything, &mut |this, leaf, _| {
                this.residents.stale.extend(this.node(leaf).in_memory.then_some(this.current[leaf as usize]));
            });
        }
        match self.start_of_path(self.node(node).ty, &path) {
            Some(start) => self.record_value(node, start, self.out.type_of(stored), stored),
            None if is_kept => self.record_node(node),
            None => self.record_value(node, 0, self.node(node).ty, Value::NONE),
        }
    }

    /// Records what a node has just become.
    pub(super) fn record_node(&mut self, node: u32) {
        if !self.residents.by_variable.is_empty() && self.current[node as usize] != Value::NONE {
            self.record_value(node, 0, self.node(node).ty, self.current[node as usize]);
        }
    }

    /// Records that the scalars of a node from `start` on are those of a value of type `ty`.
    fn record_value(&mut self, node: u32, start: u32, ty: Type, value: Value) {
        let Some(residents) = self.residents.by_variable.get(&(self.node(node).variable as usize)).cloned() else {
            return;
        };
        let start = self.residents.starts[node as usize].saturating_add(start);
        let length = self.residents.counts.total(&self.out.pool.types, ty);
        for (span, resident) in residents {
            let Some(changed) = resident.in_part(start, length, Value::NONE) else { continue };
            self.for_each_leaf(node, changed.in_whole(Value::NONE, start), &mut |this, leaf, part| {
                if !this.node(leaf).in_memory {
                    let from = (this.residents.starts[leaf as usize].saturating_add(part.from)).saturating_sub(start);
                    this.out.function.record(span, Fact::Value(Holding { value, from, ..part }));
                }
            });
        }
    }

    /// Visits each node under `node` that is not split and that a holding of the whole variable covers, with the part
    /// of the holding that is in it.
    fn for_each_leaf(&mut self, node: u32, holding: Holding, visit: &mut impl FnMut(&mut Self, u32, Holding)) {
        let (start, definition) = (self.residents.starts[node as usize], self.node(node));
        let length = self.residents.counts.total(&self.out.pool.types, definition.ty);
        let Some(part) = holding.in_part(start, length, Value::NONE) else { return };
        if definition.in_memory || definition.children.is_empty() {
            visit(self, node, part);
        } else {
            definition.children.clone().for_each(|child| self.for_each_leaf(child, holding, visit));
        }
    }

    /// How many scalars come before the part that `path` leads to, if every index is a constant.
    fn start_of_path(&mut self, mut ty: Type, path: &[Value]) -> Option<u32> {
        let (mut start, pool) = (0u32, &*self.out.pool);
        for &index in path {
            let part = constant_index(pool, ty, index)?;
            start = start.saturating_add(self.residents.counts.before(&pool.types, ty, part));
            ty = pool.types.part(ty, part);
        }
        Some(start)
    }

    fn find_starts(&mut self) {
        let Residents { starts, counts, .. } = &mut self.residents;
        if !starts.is_empty() {
            return;
        }
        starts.resize(self.plan.nodes.len(), 0);
        // A node comes before its children.
        for (index, node) in self.plan.nodes.iter().enumerate() {
            for (part, child) in (0..).zip(node.children.clone()) {
                starts[child as usize] =
                    starts[index].saturating_add(counts.before(&self.out.pool.types, node.ty, part));
            }
        }
    }
}
