//! Where a struct or an array is loaded only to be taken apart, loads just the parts, at the same place.

use hlslc_ir::{Builder, Function, Op, Pool, Value};
use smallvec::SmallVec;

use crate::shape::{Lists, is_aggregate, mapped};

struct Narrower<'a> {
    source: &'a Function,
    out: Builder<'a>,
    map: Vec<Value>,
    /// The `Extract`s of each loaded aggregate, and of each aggregate in one.
    extracts: Lists,
    /// Whether it is such an aggregate, and nothing else uses it.
    only_extracted: Vec<bool>,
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
    let mut narrower = Narrower { source: function, out, map: vec![Value::NONE; count], extracts, only_extracted };
    narrower.run();
    *function = narrower.out.function;
    true
}

impl Narrower<'_> {
    fn run(&mut self) {
        let mut done = vec![false; self.map.len()];
        let mut args = Vec::new();
        for value in self.source.values() {
            if done[value.index()] {
                continue;
            }
            let inst = self.source.inst(value);
            args.clear();
            args.extend(self.source.args(value).iter().map(|&arg| mapped(&self.map, arg)));
            (self.out.span, self.out.precise) = (inst.span, inst.precise);
            if matches!(inst.op, Op::Load) {
                self.load(args[0], &[value], &mut done);
            } else {
                self.map[value.index()] = self.out.emit(inst.op, inst.ty, &args);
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
