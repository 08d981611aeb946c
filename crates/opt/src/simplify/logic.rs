//! Rewrites of comparisons, selects and `Not`.

use hlslc_interface::Scalar;
use hlslc_ir::{Binary, Compare, Op, Type, Value};

use super::Simplifier;
use super::bits::{Bits, known_bits};
use crate::fold::{fold, splat_of};
use crate::shape::Values;

fn mirrored(compare: Compare) -> Compare {
    match compare {
        Compare::Less => Compare::Greater,
        Compare::LessEqual => Compare::GreaterEqual,
        Compare::Greater => Compare::Less,
        Compare::GreaterEqual => Compare::LessEqual,
        same => same,
    }
}

/// The opposite, for operands that cannot be NaN.
fn opposite(compare: Compare) -> Compare {
    match compare {
        Compare::Equal => Compare::NotEqual,
        Compare::NotEqual => Compare::Equal,
        Compare::Less => Compare::GreaterEqual,
        Compare::LessEqual => Compare::Greater,
        Compare::Greater => Compare::LessEqual,
        Compare::GreaterEqual => Compare::Less,
    }
}

impl Simplifier<'_> {
    /// The value of a constant `bool`, or of a vector of equal ones.
    fn truth(&self, value: Value) -> Option<bool> {
        match splat_of(self.pool, value)? {
            Value::TRUE => Some(true),
            Value::FALSE => Some(false),
            _ => None,
        }
    }

    /// Whether a `bool` is the opposite of an earlier one.
    pub(super) fn are_opposite(&self, earlier: Value, later: Value) -> bool {
        match (self.definition(earlier), self.definition(later)) {
            (_, Some((Op::Not, args))) => args == [earlier],
            (Some((Op::Compare(first), args)), Some((Op::Compare(second), same))) => {
                args == same
                    && second == opposite(first)
                    && self.type_of(args[0]).as_vector().is_some_and(|(scalar, _)| !scalar.is_float())
            }
            _ => false,
        }
    }

    fn not(&mut self, value: Value) -> Value {
        self.make(Op::Not, self.type_of(value), &[value])
    }

    pub(super) fn simplify_select(&mut self, ty: Type, condition: Value, a: Value, b: Value) -> Option<Value> {
        if let Some(holds) = self.truth(self.with_facts(condition)) {
            return Some(if holds { a } else { b });
        }
        if a == b || self.pool.is_undefined(b) || self.pool.is_undefined(condition) {
            return Some(a);
        }
        if self.pool.is_undefined(a) {
            return Some(b);
        }
        match self.definition(condition) {
            Some((Op::Not, &[opposite])) => return Some(self.make(Op::Select, ty, &[opposite, b, a])),
            None if !self.pool.holds_unset(condition) => {
                let choose = |lane: u32| {
                    let chosen = if self.pool.constant_part(condition, lane) == Some(Value::TRUE) { a } else { b };
                    self.extract(chosen, lane)
                };
                let parts: Values = (0..ty.lanes().into()).map(choose).collect();
                return Some(self.make(Op::Construct, ty, &parts));
            }
            _ => {}
        }
        for (side, slot) in [(a, 1), (b, 2)] {
            if let Some((Op::Select, inner)) =
                self.definition(side).filter(|(_, args)| args.first() == Some(&condition))
            {
                let mut args = [condition, a, b];
                args[slot] = inner[slot];
                return Some(self.make(Op::Select, ty, &args));
            }
        }
        if self.type_of(condition) != ty {
            return None;
        }
        let (if_true, if_false) = (self.truth(a).or((a == condition).then_some(true)), self.truth(b));
        match (if_true, if_false.or((b == condition).then_some(false))) {
            (Some(false), Some(true)) => Some(self.not(condition)),
            (Some(true), _) => Some(self.binary(Binary::Or, condition, b)),
            (_, Some(false)) => Some(self.binary(Binary::And, condition, a)),
            _ => None,
        }
    }

    /// An operation on a choice of two constants is a choice of two results.
    pub(super) fn through_select(&mut self, op: Op, ty: Type, first: Value, rest: &[Value]) -> Option<Value> {
        let (Op::Select, &[condition, a, b]) = self.definition(first)? else { return None };
        if ![a, b].iter().chain(rest).all(|value| value.is_constant()) {
            return None;
        }
        let mut result = |choice| fold(self.pool, op, ty, &[choice].iter().chain(rest).copied().collect::<Values>());
        let (a, b) = (result(a)?, result(b)?);
        Some(self.make(Op::Select, ty, &[condition, a, b]))
    }

    pub(super) fn simplify_compare(&mut self, compare: Compare, ty: Type, a: Value, b: Value) -> Option<Value> {
        if a > b {
            return Some(self.make(Op::Compare(mirrored(compare)), ty, &[b, a]));
        }
        let (scalar, _) = self.type_of(a).as_vector()?;
        if a == b && !scalar.is_float() {
            let holds = matches!(compare, Compare::Equal | Compare::LessEqual | Compare::GreaterEqual);
            return Some(self.pool.splat_bits(ty, holds.into()));
        }
        if let Some(chosen) = self.through_select(Op::Compare(compare), ty, a, &[b]) {
            return Some(chosen);
        }
        let bits = self.pool.as_bits(splat_of(self.pool, b)?)?;
        if scalar == Scalar::Bool {
            return Some(if (bits != 0) == (compare == Compare::Equal) { a } else { self.not(a) });
        }
        if scalar.is_float() {
            return None;
        }
        let is_equality = matches!(compare, Compare::Equal | Compare::NotEqual);
        match self.definition(a) {
            Some((Op::Binary(Binary::Subtract | Binary::Xor), &[x, y])) if is_equality && bits == 0 => {
                return Some(self.make(Op::Compare(compare), ty, &[x, y]));
            }
            Some((Op::Binary(Binary::Add), &[x, offset])) if is_equality && offset.is_constant() => {
                let limit = self.binary(Binary::Subtract, b, offset);
                return Some(self.make(Op::Compare(compare), ty, &[x, limit]));
            }
            _ => {}
        }
        let Bits { certain, possible } = known_bits(&self.out, self.pool, a);
        let highest = self.ceiling(a).unwrap_or(possible);
        let may_be_negative = scalar.is_signed() && (highest | bits) >> (scalar.bits() - 1) != 0;
        if may_be_negative && !is_equality || scalar.is_minimum_precision() {
            return None;
        }
        let holds = match compare {
            Compare::Equal | Compare::NotEqual if bits & !possible != 0 || certain & !bits != 0 || bits > highest => {
                compare == Compare::NotEqual
            }
            Compare::Less | Compare::GreaterEqual if bits == 0 || highest < bits => {
                (compare == Compare::Less) == (bits != 0)
            }
            Compare::LessEqual | Compare::Greater if highest <= bits => compare == Compare::LessEqual,
            Compare::Greater if bits == 0 => return Some(self.make(Op::Compare(Compare::NotEqual), ty, &[a, b])),
            _ => return None,
        };
        Some(self.pool.splat_bits(ty, holds.into()))
    }

    pub(super) fn simplify_not(&mut self, ty: Type, value: Value) -> Option<Value> {
        match self.definition(value)? {
            (Op::Not, &[inner]) => Some(inner),
            (Op::Compare(compare), &[a, b]) => {
                let is_ordered = self.type_of(a).as_vector().is_some_and(|(scalar, _)| !scalar.is_float());
                (is_ordered || matches!(compare, Compare::Equal | Compare::NotEqual))
                    .then(|| self.make(Op::Compare(opposite(compare)), ty, &[a, b]))
            }
            _ => None,
        }
    }
}
