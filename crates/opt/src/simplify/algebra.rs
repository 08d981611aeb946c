//! Algebraic rewrites of arithmetic. Those on floats assume no NaN, infinity or signed zero, unless it is `precise`.

use hlslc_interface::Scalar;
use hlslc_ir::{Binary, Formula, Math, Op, Type, Value};

use super::Simplifier;
use super::bits::{all_ones, possible_bits};
use crate::fold::splat_of;

fn is_commutative(op: Binary) -> bool {
    matches!(op, Binary::Add | Binary::Multiply | Binary::And | Binary::Or | Binary::Xor)
}

impl Simplifier<'_> {
    fn is_fast(&self) -> bool {
        !self.precise && !self.settings.exact
    }

    fn float_of(&self, value: Value) -> Option<f64> {
        self.pool.as_float(splat_of(self.pool, value)?)
    }

    fn bits_of(&self, value: Value) -> Option<u64> {
        self.pool.as_bits(splat_of(self.pool, value)?)
    }

    /// The operands of `value`, if it is this operation and may be looked into.
    #[inline(always)]
    fn operands<const N: usize>(&self, value: Value, op: Op) -> Option<[Value; N]> {
        let (_, args) = self.definition(value).filter(|(found, _)| found.is(op))?;
        let is_rigid =
            self.out.inst(value).precise && self.type_of(value).as_vector().is_some_and(|(s, _)| s.is_float());
        if is_rigid { None } else { args.try_into().ok() }
    }

    /// The operands of `value`, if it is this operation with a constant on the right.
    fn with_constant(&self, value: Value, op: Binary) -> Option<[Value; 2]> {
        self.operands(value, Op::Binary(op)).filter(|[_, right]| right.is_constant())
    }

    fn negate(&mut self, value: Value) -> Value {
        self.make(Op::Negate, self.type_of(value), &[value])
    }

    pub(super) fn simplify_binary(&mut self, op: Binary, ty: Type, a: Value, b: Value) -> Option<Value> {
        // Constants order after instructions, so they end up on the right.
        if is_commutative(op) && a > b {
            return Some(self.binary(op, b, a));
        }
        let (scalar, _) = ty.as_vector()?;
        if scalar.is_float() {
            return if self.is_fast() { self.simplify_float(op, ty, a, b) } else { None };
        }
        if ty == Type::BOOL && (self.with_facts(a), self.with_facts(b)) != (a, b) {
            return Some(self.binary(op, self.with_facts(a), self.with_facts(b)));
        }
        self.simplify_identity(op, scalar, a, b).or_else(|| self.simplify_integer(op, ty, a, b))
    }

    fn simplify_identity(&mut self, op: Binary, scalar: Scalar, a: Value, b: Value) -> Option<Value> {
        use Binary::*;
        let ty = self.type_of(a);
        let is_zero = match (op, self.bits_of(b)) {
            (And | Or, _) if a == b => return Some(a),
            (And | Or, None) if scalar == Scalar::Bool && self.are_opposite(a, b) => {
                return Some(self.pool.splat_bits(ty, (op == Or).into()));
            }
            (Subtract | Xor, _) if a == b => true,
            (And | Multiply, _) if self.pool.is_undefined(b) => true,
            (Or | Xor, _) if self.pool.is_undefined(b) => return Some(a),
            (Add | Subtract | Or | Xor | ShiftLeft | ShiftRight, Some(0)) | (Multiply | Divide, Some(1)) => {
                return Some(a);
            }
            (Multiply | And, Some(0)) | (Remainder, Some(1)) => true,
            (Or, Some(bits)) if bits == all_ones(scalar) => return Some(self.pool.splat_bits(ty, bits)),
            (Xor, Some(bits)) if bits == all_ones(scalar) => return Some(self.make(Op::Not, ty, &[a])),
            (And, Some(bits)) => match self.possible_bits(a) {
                possible if possible & !bits == 0 => return Some(a),
                possible => possible & bits == 0,
            },
            (ShiftRight, Some(count)) => count < 64 && self.possible_bits(a) >> count == 0,
            (ShiftLeft | ShiftRight, None) => self.bits_of(a) == Some(0),
            (Subtract, None) if self.bits_of(a) == Some(0) => return Some(self.negate(b)),
            _ => false,
        };
        is_zero.then(|| self.pool.zero(ty))
    }

    fn simplify_integer(&mut self, op: Binary, ty: Type, a: Value, b: Value) -> Option<Value> {
        use Binary::*;
        let (scalar, _) = ty.as_vector()?;
        if !b.is_constant() {
            return self.simplify_sum(op, a, b);
        }
        if let Some(chosen) = self.through_select(Op::Binary(op), ty, a, &[b]) {
            return Some(chosen);
        }
        if is_commutative(op)
            && let Some([x, first]) = self.with_constant(a, op)
        {
            let both = self.binary(op, first, b);
            return Some(self.binary(op, x, both));
        }
        // A device may compute these in 16 bits or in 32, so the width of a constant must not come into it.
        if scalar.is_minimum_precision() {
            return None;
        }
        if op == Subtract && !self.pool.holds_unset(b) {
            let negated = self.negate(b);
            return Some(self.binary(Add, a, negated));
        }
        let bits = self.bits_of(b)?;
        if op == And
            && self.settings.machine.drops_masked_operands
            && let Some([x, y]) = self.operands(a, Op::Binary(Or)).or_else(|| self.operands(a, Op::Binary(Xor)))
            && let Some((kept, _)) = [(x, y), (y, x)].into_iter().find(|it| self.possible_bits(it.1) & bits == 0)
        {
            return Some(self.binary(And, kept, b));
        }
        if op == Xor
            && let Some([x, set]) = self.with_constant(a, Or)
            && set == b
        {
            let others = self.pool.splat_bits(ty, !bits & all_ones(scalar));
            return Some(self.binary(And, x, others));
        }
        let is_plain_power = bits.is_power_of_two()
            && (scalar.is_unsigned() || (self.possible_bits(a) | bits) >> (scalar.bits() - 1) == 0);
        let (op, a, bits) = match op {
            Divide if is_plain_power => (ShiftRight, a, bits.ilog2().into()),
            Remainder if is_plain_power => (And, a, bits - 1),
            ShiftLeft | ShiftRight => {
                let [x, first] = self.with_constant(a, op)?;
                (op, x, self.bits_of(first)?.checked_add(bits).filter(|&sum| sum < scalar.bits().into())?)
            }
            _ => return None,
        };
        let constant = self.pool.splat_bits(ty, bits);
        Some(self.binary(op, a, constant))
    }

    /// Sums and differences of two values that are not constants.
    fn simplify_sum(&mut self, op: Binary, a: Value, b: Value) -> Option<Value> {
        match op {
            Binary::Add => [(a, b), (b, a)].into_iter().find_map(|(a, b)| {
                if let Some([negated]) = self.operands(b, Op::Negate) {
                    return Some(self.binary(Binary::Subtract, a, negated));
                }
                self.operands(a, Op::Binary(Binary::Subtract)).filter(|&[_, taken]| taken == b).map(|[x, _]| x)
            }),
            Binary::Subtract => {
                if let Some([negated]) = self.operands(b, Op::Negate) {
                    return Some(self.binary(Binary::Add, a, negated));
                }
                let [x, y] = self.operands(a, Op::Binary(Binary::Add))?;
                if y == b { Some(x) } else { (x == b).then_some(y) }
            }
            _ => None,
        }
    }

    pub(super) fn possible_bits(&self, value: Value) -> u64 {
        possible_bits(&self.out, self.pool, value)
    }

    fn simplify_float(&mut self, op: Binary, ty: Type, a: Value, b: Value) -> Option<Value> {
        use Binary::*;
        match (op, self.float_of(a), self.float_of(b)) {
            (_, _, Some(number)) if number.is_nan() => return Some(b),
            (Add | Subtract, _, Some(0.0)) | (Multiply | Divide, _, Some(1.0)) => return Some(a),
            (Multiply, _, Some(0.0)) | (Divide, Some(0.0), None) => return Some(self.pool.zero(ty)),
            (Multiply | Divide, _, Some(-1.0)) => return Some(self.negate(a)),
            (Subtract, Some(0.0), _) => return Some(self.negate(b)),
            (Subtract, ..) if a == b => return Some(self.pool.zero(ty)),
            _ if !self.settings.full => return None,
            _ => {}
        }
        if op == Multiply
            && let Some(product) = self.gather_factors(ty, a, b)
        {
            return Some(product);
        }
        if !b.is_constant() {
            return match (op, self.operands(a, Op::Negate), self.operands(b, Op::Negate)) {
                (Multiply | Divide, Some([x]), Some([y])) => Some(self.binary(op, x, y)),
                (Add, Some([x]), _) => Some(self.binary(Subtract, b, x)),
                (Add, _, Some([y])) => Some(self.binary(Subtract, a, y)),
                (Subtract, _, Some([y])) => Some(self.binary(Add, a, y)),
                _ => None,
            };
        }
        if let Some(chosen) = self.through_select(Op::Binary(op), ty, a, &[b]) {
            return Some(chosen);
        }
        let (op, a, constant) = match op {
            Subtract => (Add, a, self.negate(b)),
            Divide => {
                let one = self.pool.number(ty, 1.0);
                let reciprocal = self.binary(Divide, one, b);
                // Where only an exact one is taken, `x / 3` stays as exact as the device can make it.
                let is_exact = self.float_of(b).is_some_and(|divisor| divisor.to_bits() << 12 == 0);
                (self.settings.machine.multiplies_by_reciprocals || is_exact).then_some((Multiply, a, reciprocal))?
            }
            Add | Multiply => match self.operands(a, Op::Negate).filter(|_| op == Multiply) {
                Some([x]) => (op, x, self.negate(b)),
                None => {
                    let [x, first] = self.with_constant(a, op)?;
                    (op, x, self.binary(op, first, b))
                }
            },
            _ => return None,
        };
        self.is_ordinary(constant, op == Add).then(|| self.binary(op, a, constant))
    }

    /// A vector that is scaled twice is scaled once, by the product. Halves are left alone, since they overflow so soon.
    fn gather_factors(&mut self, ty: Type, a: Value, b: Value) -> Option<Value> {
        let either_way = |[a, b]: [Value; 2]| [(a, b), (b, a)].into_iter();
        ty.as_vector().filter(|&(scalar, lanes)| scalar == Scalar::F32 && lanes > 1)?;
        let (vector, first, second) = either_way([a, b]).find_map(|(scaled, factor)| {
            let (second, inner) = (self.splatted(factor)?, self.operands(scaled, Op::Binary(Binary::Multiply))?);
            either_way(inner).find_map(|(vector, factor)| Some((vector, self.splatted(factor)?, second)))
        })?;
        (!first.is_constant() || !second.is_constant()).then(|| {
            let both = self.binary(Binary::Multiply, first, second);
            let both = self.splat(ty, both);
            self.binary(Binary::Multiply, vector, both)
        })
    }

    /// Whether no component of a float constant has overflowed or underflowed.
    fn is_ordinary(&mut self, constant: Value, may_be_zero: bool) -> bool {
        let ty = self.type_of(constant);
        let is_narrow = ty.as_vector().is_some_and(|(scalar, _)| matches!(scalar, Scalar::F16 | Scalar::MinF16));
        let range = if is_narrow { 6.2e-5..=65504.0 } else { f64::from(f32::MIN_POSITIVE)..=f64::from(f32::MAX) };
        (0..ty.lanes()).all(|lane| {
            let part = self.pool.constant_part(constant, lane.into()).unwrap_or(constant);
            self.pool.as_float(part).is_some_and(|value| range.contains(&value.abs()) || may_be_zero && value == 0.0)
        })
    }

    pub(super) fn simplify_negate(&mut self, ty: Type, value: Value) -> Option<Value> {
        if let Some([inner]) = self.operands(value, Op::Negate) {
            return Some(inner);
        }
        if !self.is_fast() {
            return None;
        }
        if let Some([a, b]) = self.operands(value, Op::Binary(Binary::Subtract)) {
            return Some(self.binary(Binary::Subtract, b, a));
        }
        if let Some([x, factor]) = self.with_constant(value, Binary::Multiply) {
            let negated = self.negate(factor);
            return Some(self.binary(Binary::Multiply, x, negated));
        }
        self.through_select(Op::Negate, ty, value, &[])
    }

    pub(super) fn simplify_math(&mut self, op: Op, ty: Type, args: &[Value]) -> Option<Value> {
        let (first, last) = (args[0], args[args.len() - 1]);
        let is_float = ty.as_vector().is_some_and(|(scalar, _)| scalar.is_float());
        let number = |value| self.float_of(value).or_else(|| self.bits_of(value).map(|bits| bits as f64));
        match op {
            Op::Math(Math::Pow) if number(last) == Some(2.0) => Some(self.binary(Binary::Multiply, first, first)),
            Op::Math(Math::Min | Math::Max) if first == last => Some(first),
            Op::Math(Math::Min | Math::Max | Math::Dot) if first > last => Some(self.make(op, ty, &[last, first])),
            Op::Math(Math::Abs | Math::Saturate | Math::Floor | Math::Ceil | Math::Truncate | Math::Round) => {
                match self.definition(first)? {
                    (inner, _) if inner == op => Some(first),
                    (Op::Negate, &[inner]) if op == Op::Math(Math::Abs) => Some(self.make(op, ty, &[inner])),
                    _ => None,
                }
            }
            Op::Formula(Formula::Transpose) => self.operands(first, op).map(|[inner]| inner),
            _ if is_float && !self.is_fast() => None,
            Op::Math(Math::Dot) if number(last) == Some(0.0) => Some(self.pool.zero(ty)),
            Op::Math(Math::MultiplyAdd) => {
                let is_trivial = |factor| matches!(number(factor), Some(0.0 | 1.0));
                let are_constant = first.is_constant() && args[1].is_constant();
                (is_trivial(first) || is_trivial(args[1]) || are_constant || number(last) == Some(0.0)).then(|| {
                    let product = self.binary(Binary::Multiply, first, args[1]);
                    self.binary(Binary::Add, product, last)
                })
            }
            Op::Math(Math::Pow) if number(last) == Some(1.0) => Some(first),
            Op::Formula(Formula::Lerp) if first == args[1] || number(last) == Some(0.0) => Some(first),
            Op::Formula(Formula::Lerp) if number(last) == Some(1.0) => Some(args[1]),
            _ => None,
        }
    }
}
