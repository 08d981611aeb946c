//! Where a struct or an array is loaded only to be taken apart, loads just the parts, at the same place.

use hlslc_ir::{Builder, Fact, Function, Holding, Op, Pool, ScalarCounts, Value};
use hlslc_source::Span;
use smallvec::SmallVec;

use crate::shape::{Lists, copy_instruction, is_aggregate};

struct Narrower<'a> {
    source: &'a Function,
    out: Builder<'a>,
    map: Vec<Value>,
    /// The `Extract`s of each loaded aggregate, and of each aggregate in one.
    extracts: Lists,
    /// Whether it is such an aggregate, and nothing else uses it.
    only_extracted: Vec<bool>,
    counts: ScalarCounts,
}

/// Says whether anything changed.
pub fn narrow_loads(function: &mut Function, pool: &mut Pool) -> bool {
    let is_wide_load = |inst: &hlslc_ir::Inst| matches!(inst.op, Op::Load) && is_aggregate(&pool.types, inst.ty);
    let Some(first) = function.insts.iter().position(is_wide_load) else { return false };
    let count = function.insts.len();
    let (mut extracts, mut only_extracted) = (Lists::new(count), vec![false; count]);
    for value in function.values().skip(first) {
        let inst = function.inst(value);
        only_extracted[value.index()] = is_wide_load(inst);
        for &arg in function.args(value).iter().filter(|arg| !arg.is_constant()) {
            if !matches!(inst.op, Op::Extract(_)) {
                only_extracted[arg.index()] = false;
            } else if only_extracted[arg.index()] {
                extracts.push(arg, value);
                only_extracted[value.index()] = is_aggregate(&pool.types, inst.ty);
            }
        }
    }
    if !function.insts.iter().zip(&only_extracted).any(|(inst, &only)| only && matches!(inst.op, Op::Load)) {
        return false;
    }
    let out = Builder::new(pool, function.without_body());
    let (map, counts) = (vec![Value::NONE; count], ScalarCounts::default());
    let mut narrower = Narrower { source: function, out, map, extracts, only_extracted, counts };
    narrower.run();
    *function = narrower.out.function;
    true
}

impl Narrower<'_> {
    fn run(&mut self) {
        let mut done = vec![false; self.map.len()];

        for value in self.source.values() {
            self.out.function.copy_records(self.source, value, &self.map);
            for record in self.source.records.before(value) {
                if let Fact::Value(holding) = record.fact {
                    self.record_parts(record.span, holding);
                }
            }
            if done[value.index()] {
                continue;
            }
            let inst = self.source.inst(value);
            if matches!(inst.op, Op::Load) {
                (self.out.span, self.out.precise) = (inst.span, inst.precise);
                self.load(self.source.args(value)[0].mapped(&self.map), &[value], &mut done);
            } else {
                copy_instruction(&mut self.out.function, self.source, &mut self.map, value);
            }
        }
    }

    /// For an aggregate that is no longer loaded whole, records the parts that are.
    fn record_parts(&mut self, span: Span, whole: Holding) {
        if whole.value.mapped(&self.map) != Value::NONE || whole.value.is_constant() {
            return;
        }
        for extract in self.extracts.of(whole.value).collect::<SmallVec<[Value; 8]>>() {
            let (inst, types) = (self.source.inst(extract), &self.out.pool.types);
            let Op::Extract(index) = inst.op else { continue };
            let start = self.counts.before(types, self.source.inst(whole.value).ty, index);
            let Some(part) = whole.in_part(start, self.counts.total(types, inst.ty), extract) else { continue };
            match self.map[extract.index()].present() {
                Some(value) => self.out.function.record(span, Fact::Value(Holding { value, ..part })),
                None => self.record_parts(span, part),
            }
        }
    }

    /// Loads what is needed of `values`, all of which stand for what `pointer` points to.
    fn load(&mut self, pointer: Value, values: &[Value], done: &mut [bool]) {
        values.iter().for_each(|value| done[value.index()] = true);
        if !values.iter().all(|value| self.only_extracted[value.index()]) {
            let whole = self.out.load(pointer);
            return values.iter().for_each(|value| self.map[value.index()] = whole);
        }
        let index_of = |extract| if let Op::Extract(index) = self.source.inst(extract).op { index } else { 0 };
        let mut parts: SmallVec<[(u32, Value); 8]> =
            values.iter().flat_map(|&value| self.extracts.of(value)).map(|part| (index_of(part), part)).collect();
        parts.sort_unstable();
        for same in parts.chunk_by(|a, b| a.0 == b.0) {
            let part = self.out.access_at(pointer, same[0].0);
            self.load(part, &same.iter().map(|&(_, value)| value).collect::<SmallVec<[Value; 2]>>(), done);
        }
    }
}
