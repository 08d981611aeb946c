//! Value numbering: finds an instruction of the copy that is the same as a new one.

use std::hash::{Hash, Hasher};

use hlslc_ir::{Op, Type, Value};
use rustc_hash::FxHasher;

use super::Simplifier;

#[derive(Clone, Copy, Default)]
struct Slot {
    hash: u32,
    /// One more than the instruction's position; zero if the slot is free.
    entry: u32,
}

/// Holds the latest of each set of equal instructions. Leaving a region removes nothing: a lookup checks visibility.
pub struct Table {
    slots: Vec<Slot>,
    used: usize,
}

impl Table {
    pub fn new(instructions: usize) -> Table {
        Table { slots: vec![Slot::default(); (instructions + instructions / 3 + 8).next_power_of_two()], used: 0 }
    }

    fn grow(&mut self) {
        let larger = vec![Slot::default(); self.slots.len() * 4];
        let mask = larger.len() - 1;
        for slot in std::mem::replace(&mut self.slots, larger).into_iter().filter(|slot| slot.entry != 0) {
            let mut at = slot.hash as usize & mask;
            while self.slots[at].entry != 0 {
                at = (at + 1) & mask;
            }
            self.slots[at] = slot;
        }
    }
}

/// Enough to tell apart most operations of one kind. Hashing all of an [`Op`] takes longer than the rest of a lookup.
#[inline(always)]
fn detail(op: Op) -> u32 {
    match op {
        Op::Extract(number) | Op::Insert(number) | Op::SpecConstant(number) => number,
        Op::Shuffle(pattern) => u32::from_le_bytes(pattern),
        _ => 0,
    }
}

#[inline(always)]
fn hash(op: Op, ty: Type, args: &[Value]) -> u32 {
    let (mut hasher, word) = (FxHasher::default(), |index| args.get(index).map_or(0, |arg: &Value| arg.slot() as u64));
    std::mem::discriminant(&op).hash(&mut hasher);
    hasher.write_u64(u64::from(detail(op)) << 32 | ty.index() as u64);
    hasher.write_u64(word(0) << 32 | word(1));
    args.iter().skip(2).for_each(|arg| arg.hash(&mut hasher));
    hasher.finish() as u32
}

impl Simplifier<'_> {
    fn is_made_by(&self, value: Value, op: Op, ty: Type, args: &[Value]) -> bool {
        let inst = self.out.inst(value);
        inst.op == op && inst.ty == ty && self.out.args_of(inst).iter().eq(args)
    }

    /// An equal instruction that is visible and stands at `earliest` or later, or else a new one.
    pub(super) fn number(&mut self, op: Op, ty: Type, args: &[Value], earliest: u32) -> Value {
        let hash = hash(op, ty, args);
        let mask = self.table.slots.len() - 1;
        let mut at = hash as usize & mask;
        loop {
            let slot = self.table.slots[at];
            if slot.entry == 0 {
                self.table.used += 1;
                break;
            }
            let known = Value::at(slot.entry as usize - 1);
            if slot.hash == hash && self.is_made_by(known, op, ty, args) {
                if slot.entry > earliest && (self.notes[known.index()].visible || self.hoist(known)) {
                    self.out.insts[known.index()].precise |= self.precise;
                    return known;
                }
                break;
            }
            at = (at + 1) & mask;
        }
        let value = self.push(op, ty, args);
        self.table.slots[at] = Slot { hash, entry: value.index() as u32 + 1 };
        if self.table.used * 4 > self.table.slots.len() * 3 {
            self.table.grow();
        }
        value
    }
}
