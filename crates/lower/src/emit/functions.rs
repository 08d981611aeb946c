//! Functions that work on each component of scalars and vectors.

use hlslc_interface::Scalar;
use hlslc_ir::{Binary, Compare, Formula, Math, Type, Value};

use super::Emitter;

impl Emitter<'_> {
    pub fn abs(&mut self, x: Value) -> Value {
        let scalar = self.scalar(x);
        if scalar.is_float() || scalar.is_signed() { self.math(Math::Abs, &[x]) } else { x }
    }

    /// An `int` for each component.
    pub fn sign(&mut self, x: Value) -> Value {
        if self.scalar(x).is_unsigned() {
            let is_set = self.convert(x, Scalar::Bool);
            return self.convert(is_set, Scalar::I32);
        }
        self.formula(Formula::IntegerSign, &[x])
    }

    /// Chooses between two values of any type, or by a vector or matrix of conditions between their components.
    pub fn select_each(&mut self, condition: Value, a: Value, b: Value) -> Value {
        if self.type_of(condition) == Type::BOOL {
            return self.select(condition, a, b);
        }
        self.by_row(&[condition, a, b], |this, rows| this.select(rows[0], rows[1], rows[2]))
    }

    /// `pow` by multiplication, as FXC did where that was no dearer. It is defined for a negative base too.
    pub fn whole_power(&mut self, base: Value, exponent: Value) -> Option<Value> {
        let parts = if exponent.is_constant() { self.components(exponent) } else { return None };
        let power =
            self.pool.as_float(parts[0]).filter(|power| power.fract() == 0.0 && power.abs() < i32::MAX.into())?;
        let (size, count) = (power.abs() as u32, parts.len() as u32);
        let products = size.checked_ilog2().map_or(0, |squarings| squarings + size.count_ones() - 1);
        let affordable = if power < 0.0 { count + 1 } else { 2 * count + 1 };
        if products > affordable || parts.iter().any(|&part| part != parts[0]) {
            return None;
        }
        Some(self.by_row(&[base], |this, row| {
            let (mut square, mut product) = (row[0], None);
            for bit in 0..u32::BITS - size.leading_zeros() {
                if bit > 0 {
                    square = this.multiply(square, square);
                }
                if size >> bit & 1 == 1 {
                    product = Some(product.map_or(square, |product| this.multiply(product, square)));
                }
            }
            let product = product.unwrap_or_else(|| this.number_like(square, 1.0));
            if power < 0.0 { this.reciprocal(product) } else { product }
        }))
    }

    pub fn reciprocal(&mut self, x: Value) -> Value {
        let one = self.number_like(x, 1.0);
        self.binary(Binary::Divide, one, x)
    }

    pub fn scaled_log2(&mut self, x: Value, factor: f64) -> Value {
        let log = self.math(Math::Log2, &[x]);
        self.binary_with(Binary::Multiply, log, factor)
    }

    pub fn ldexp(&mut self, x: Value, exponent: Value) -> Value {
        let power = self.math(Math::Exp2, &[exponent]);
        self.multiply(power, x)
    }

    /// The exponent that `frexp` gives, as a float.
    pub fn frexp_exponent(&mut self, x: Value) -> Value {
        let bits = self.bitcast(x, Scalar::I32);
        let field = self.binary_with(Binary::And, bits, 0x7f80_0000.into());
        let biased = self.binary_with(Binary::ShiftRight, field, 23.0);
        let exponent = self.binary_with(Binary::Subtract, biased, 126.0);
        let exponent = self.convert(exponent, Scalar::F32);
        self.zero_where_zero(x, exponent)
    }

    /// The mantissa that `frexp` gives. HLSL's has no sign.
    pub fn frexp_mantissa(&mut self, x: Value) -> Value {
        let bits = self.bitcast(x, Scalar::I32);
        let fraction = self.binary_with(Binary::And, bits, 0x007f_ffff.into());
        let mantissa = self.binary_with(Binary::Or, fraction, 0.5f32.to_bits().into());
        let mantissa = self.bitcast(mantissa, Scalar::F32);
        self.zero_where_zero(x, mantissa)
    }

    fn zero_where_zero(&mut self, x: Value, otherwise: Value) -> Value {
        let (is_set, zero) = (self.convert(x, Scalar::Bool), self.number_like(otherwise, 0.0));
        self.select(is_set, otherwise, zero)
    }

    pub fn step(&mut self, edge: Value, x: Value) -> Value {
        let below = self.compare(Compare::Less, x, edge);
        let (zero, one) = (self.number_like(x, 0.0), self.number_like(x, 1.0));
        self.select(below, zero, one)
    }

    /// Whether all, or any, of the components of a scalar, a vector or a matrix are not zero.
    pub fn all_or_any(&mut self, value: Value, all: bool) -> Value {
        let (combine, whole) = if all { (Binary::And, Formula::All) } else { (Binary::Or, Formula::Any) };
        let truths = self.convert_all(value, Scalar::Bool);
        if self.lanes(truths) > 1 {
            return self.formula(whole, &[truths]);
        }
        self.reduce(truths, |this, a, b| this.binary(combine, a, b))
    }
}
