//! Finds what is left of a recorded value when the instruction that gave it is removed.

use hlslc_ir::{Fact, Function, Holding, Op, Pool, Record, ScalarCounts, Value};
use smallvec::{SmallVec, smallvec};

use crate::shape::{constant_index, pointee};

/// How many instructions are followed for one record. An array that is filled element by element takes one for each.
const MOST_STEPS: u32 = 4096;

type Holdings = SmallVec<[Holding; 4]>;

pub struct Salvager<'a> {
    source: &'a Function,
    /// For each instruction, a bit for each component that is still computed.
    masks: &'a [u8],
    counts: ScalarCounts,
}

impl<'a> Salvager<'a> {
    pub fn new(source: &'a Function, masks: &'a [u8]) -> Salvager<'a> {
        Salvager { source, masks, counts: ScalarCounts::default() }
    }

    /// Adds to `out` the records that precede an instruction, in terms of the values that are kept.
    #[inline]
    pub fn copy_records(&mut self, out: &mut Function, pool: &Pool, before: Value, copies: &[Value]) {
        if !self.source.records.is_empty() {
            self.source.records.before(before).iter().for_each(|record| self.copy(out, pool, record, copies));
        }
    }

    /// Stands for the records of a construct that is removed: what it gave to variables is not known after it.
    pub fn forget(&self, out: &mut Function, construct: Value, end: Value) {
        let records = &self.source.records.list;
        let inside = &records[records.partition_point(|record| record.before <= construct)..];
        for record in inside.iter().take_while(|record| record.before < end) {
            if let Fact::Value(holding) = record.fact {
                out.record(record.span, Fact::Value(holding.unknown()));
            }
        }
    }

    fn copy(&mut self, out: &mut Function, pool: &Pool, record: &Record, copies: &[Value]) {
        let Some(holding) = record.fact.holding() else { return out.record(record.span, record.fact) };
        let (mut pending, mut steps): (Holdings, _) = (smallvec![holding], 0);
        while let Some(holding) = pending.pop() {
            steps += 1;
            let found = if holding.value.is_constant() {
                holding
            } else if self.is_computed(holding) {
                Holding { value: copies[holding.value.index()], ..holding }
            } else if let Some(parts) = self.sources(pool, holding).filter(|_| steps < MOST_STEPS) {
                pending.extend(parts.into_iter().rev());
                continue;
            } else {
                holding.unknown()
            };
            record.fact.with(found).into_iter().for_each(|fact| out.record(record.span, fact));
        }
    }

    fn is_computed(&self, holding: Holding) -> bool {
        let mask = self.masks[holding.value.index()];
        match self.source.inst(holding.value).ty.lanes() {
            1 => mask != 0,
            _ => (holding.from..holding.from + holding.count).all(|lane| mask >> lane & 1 != 0),
        }
    }

    /// The same scalars, as parts of an instruction's operands or as its own components one by one.
    fn sources(&mut self, pool: &Pool, holding: Holding) -> Option<Holdings> {
        let (inst, args) = (self.source.inst(holding.value), self.source.args(holding.value));
        let (types, counts, type_of) = (&pool.types, &mut self.counts, |value| self.source.type_of(pool, value));
        let integer_bits = |ty: hlslc_ir::Type| ty.as_vector().filter(|it| it.0.is_integer()).map(|it| it.0.bits());
        let lanes = holding.from..holding.from.saturating_add(holding.count);
        let lane = |lane, value, from| Some(holding.in_part(lane, 1, Value::NONE)?.in_whole(value, from));
        Some(match inst.op {
            Op::Construct => {
                let part = |(index, &arg)| {
                    holding.in_part(counts.before(types, inst.ty, index), counts.total(types, type_of(arg)), arg)
                };
                (0..).zip(args).filter_map(part).collect()
            }
            Op::Extract(index) => smallvec![holding.in_whole(args[0], counts.before(types, type_of(args[0]), index))],
            Op::Access => {
                let whole = pointee(types, type_of(args[0]));
                smallvec![holding.in_whole(args[0], counts.before(types, whole, constant_index(pool, whole, args[1])?))]
            }
            Op::Insert(index) => {
                let (start, end) = (counts.before(types, inst.ty, index), counts.before(types, inst.ty, index + 1));
                let after = holding.in_part(end, u32::MAX, Value::NONE).map(|after| after.in_whole(args[0], end));
                let parts = [holding.in_part(0, start, args[0]), holding.in_part(start, end - start, args[1]), after];
                parts.into_iter().flatten().collect()
            }
            Op::Shuffle(pattern) => {
                let first_length = u32::from(type_of(args[0]).lanes());
                let pick = |at: u32| match u32::from(pattern[at as usize]) {
                    picked if picked < first_length => lane(at, args[0], picked),
                    picked => lane(at, args[1], picked - first_length),
                };
                lanes.filter_map(pick).collect()
            }
            Op::NonUniform | Op::Precise => smallvec![holding.in_whole(args[0], 0)],
            Op::Bitcast | Op::Convert
                if integer_bits(inst.ty).is_some_and(|it| Some(it) == integer_bits(type_of(args[0]))) =>
            {
                smallvec![holding.in_whole(args[0], 0)]
            }
            _ if inst.ty.lanes() > 1 && holding.count > 1 => {
                lanes.filter_map(|at| lane(at, holding.value, at)).collect()
            }
            _ => return None,
        })
    }
}
