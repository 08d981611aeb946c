//! Rewrites of conversions and bit casts.

use hlslc_interface::Scalar;
use hlslc_ir::{Binary, Op, Type, Value};

use super::Simplifier;
use crate::shape::Values;

/// How many operations deep an expression is rebuilt in another width.
const DEEPEST_RESIZE: u32 = 4;

/// The bits that a type is certain to have.
fn width(scalar: Scalar) -> u32 {
    if scalar.is_minimum_precision() { 16 } else { scalar.bits() }
}

impl Simplifier<'_> {
    pub(super) fn simplify_conversion(&mut self, op: Op, ty: Type, value: Value) -> Option<Value> {
        let from_type = self.type_of(value);
        if from_type == ty {
            return Some(value);
        }
        if matches!(op, Op::Bitcast)
            && let Some((Op::Bitcast, &[inner])) = self.definition(value)
        {
            let are_numbers = ty.as_vector().is_some() && self.type_of(inner).as_vector().is_some();
            return (are_numbers || self.type_of(inner) == ty).then(|| self.make(Op::Bitcast, ty, &[inner]));
        }
        let ((from, _), (to, _)) = (from_type.as_vector()?, ty.as_vector()?);
        if matches!(op, Op::Convert) && from.is_integer() && to.is_integer() {
            if from.unsigned() == to.unsigned() {
                return Some(self.make(Op::Bitcast, ty, &[value]));
            }
            let has_width = self.settings.machine.narrows_minimum_precision
                || !from.is_minimum_precision() && !to.is_minimum_precision();
            if has_width && width(from) != width(to) && !to.is_minimum_precision() && self.can_resize(value, to, 0) {
                let resized = self.resize(value, ty);
                return Some(self.extend(resized, from, to));
            }
        }
        match self.definition(value)? {
            (Op::Convert, &[inner]) if matches!(op, Op::Convert) && self.type_of(inner) == ty => {
                (from.is_float() == to.is_float() && width(from) > width(to)).then_some(inner)
            }
            (Op::Construct, parts) if matches!(op, Op::Bitcast) => {
                let is_free = |&part: &Value| part.is_constant() || matches!(self.out.inst(part).op, Op::Bitcast);
                let parts = parts.iter().all(is_free).then(|| Values::from_slice(parts))?;
                let parts: Values = parts.iter().map(|&part| self.make(op, Type::scalar(to), &[part])).collect();
                Some(self.make(Op::Construct, ty, &parts))
            }
            _ => self.through_select(op, ty, value, &[]),
        }
    }

    /// Whether the low bits of an integer can be computed in the width of `to`, from values that were converted from
    /// there. A shader that only passes through 16 or 64 bits then needs no device that has them.
    fn can_resize(&self, value: Value, to: Scalar, depth: u32) -> bool {
        let Some((op, args)) = self.definition(value) else { return true };
        let all =
            |args: &[Value]| depth < DEEPEST_RESIZE && args.iter().all(|&arg| self.can_resize(arg, to, depth + 1));
        let source =
            || self.type_of(args[0]).as_vector().map(|(scalar, _)| scalar).filter(|scalar| scalar.is_integer());
        match op {
            Op::Convert => source().is_some_and(|source| source.unsigned() == to.unsigned()),
            Op::Bitcast | Op::NonUniform => source().is_some() && all(args),
            // Arithmetic that the source does in 16 bits may be there for speed.
            _ if !self.settings.machine.resizes_arithmetic => false,
            Op::Binary(Binary::Add | Binary::Subtract | Binary::Multiply | Binary::And | Binary::Or | Binary::Xor) => {
                all(args)
            }
            Op::Binary(Binary::ShiftLeft) => self.pool.as_bits(args[1]).is_some_and(|count| count < 16) && all(args),
            Op::Select => all(&args[1..]),
            _ => false,
        }
    }

    fn resize(&mut self, value: Value, ty: Type) -> Value {
        let Some((op, args)) = self.definition(value) else { return self.make(Op::Convert, ty, &[value]) };
        let mut args = Values::from_slice(args);
        match op {
            Op::Convert => return self.make(Op::Bitcast, ty, &args),
            Op::Bitcast => return self.resize(args[0], ty),
            _ => {
                args.iter_mut().skip(usize::from(matches!(op, Op::Select))).for_each(|arg| *arg = self.resize(*arg, ty))
            }
        }
        self.make(op, ty, &args)
    }

    /// Fills the bits of a `to` above the width of `from`, as converting a `from` would.
    fn extend(&mut self, value: Value, from: Scalar, to: Scalar) -> Value {
        let ty = self.type_of(value);
        let Some(spare) = width(to).checked_sub(width(from)) else { return value };
        if from.is_unsigned() {
            let mask = self.pool.splat_bits(ty, (1 << width(from)) - 1);
            return self.binary(Binary::And, value, mask);
        }
        let signed = ty.with_scalar(to.signed());
        let (value, count) = (self.make(Op::Bitcast, signed, &[value]), self.pool.splat_bits(signed, spare.into()));
        let raised = self.binary(Binary::ShiftLeft, value, count);
        let extended = self.binary(Binary::ShiftRight, raised, count);
        self.make(Op::Bitcast, ty, &[extended])
    }
}
