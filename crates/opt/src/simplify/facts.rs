//! What the branches around a point have settled: the values of conditions, and of integers compared with constants.

use hlslc_ir::{Binary, Compare, Op, Value};

use super::Simplifier;
use crate::shape::Values;

impl Simplifier<'_> {
    /// Records what a branch has settled, until the current region ends.
    pub(super) fn assume(&mut self, condition: Value, holds: bool) {
        let mut pending = Values::new();
        pending.push(condition);
        let implies_both = Op::Binary(if holds { Binary::And } else { Binary::Or });
        let implies_equal = Op::Compare(if holds { Compare::Equal } else { Compare::NotEqual });
        while let Some(condition) = pending.pop() {
            if !self.record(condition, Value::from_bool(holds)) {
                continue;
            }
            match self.definition(condition) {
                Some((op, both)) if op.is(implies_both) && pending.len() < 4 => pending.extend_from_slice(both),
                Some((op, &[value, constant])) if op.is(implies_equal) => self.assume_equal(value, constant),
                _ => {}
            }
        }
    }

    /// Equal floats may differ in sign, and a minimum-precision integer may have more bits than were compared.
    pub(super) fn assume_equal(&mut self, value: Value, constant: Value) {
        let is_exact = self.type_of(value).as_scalar().is_some_and(|it| it.is_integer() && !it.is_minimum_precision());
        if self.settings.full && is_exact && self.pool.as_bits(constant).is_some() {
            self.record(value, constant);
        }
    }

    /// Says whether the fact is new.
    fn record(&mut self, value: Value, constant: Value) -> bool {
        let is_new = !value.is_constant() && self.notes[value.index()].fact == Value::NONE;
        if is_new {
            self.notes[value.index()].fact = constant;
            self.facts.push(value);
        }
        is_new
    }

    pub(super) fn forget_facts(&mut self, kept: usize) {
        for value in self.facts.drain(kept..) {
            self.notes[value.index()].fact = Value::NONE;
        }
    }

    /// A value, or the constant that a branch around this point has shown it to be.
    #[inline]
    pub(super) fn with_facts(&self, value: Value) -> Value {
        self.notes.get(value.slot()).and_then(|note| note.fact.present()).unwrap_or(value)
    }

    /// As `with_facts`, and also what a `Select` chooses if its condition is settled.
    #[inline]
    pub(super) fn as_selected(&self, value: Value) -> Value {
        match self.definition(value) {
            Some((Op::Select, &[condition, a, b])) => match self.with_facts(condition) {
                Value::TRUE => a,
                Value::FALSE => b,
                _ => value,
            },
            _ if self.settings.full => self.with_facts(value),
            _ => value,
        }
    }
}
