//! Functions that work on each component of scalars and vectors.

use std::f64::consts::{FRAC_PI_2, LN_2, LOG2_E, PI};

use hlslc_interface::Scalar;
use hlslc_ir::{Binary, Compare, Derivative, Math, Op, Type, Value, VulkanMath};

use super::Emitter;

impl Emitter<'_> {
    pub fn abs(&mut self, x: Value) -> Value {
        let scalar = self.scalar(x);
        if scalar.is_float() || (scalar.is_signed() && self.target.has_whole_functions) {
            self.math(Math::Abs, &[x])
        } else if scalar.is_signed() {
            let negated = self.negate(x);
            self.math(Math::Max, &[x, negated])
        } else {
            x
        }
    }

    /// An `int` for each component.
    pub fn sign(&mut self, x: Value) -> Value {
        if self.scalar(x).is_unsigned() {
            let is_set = self.convert(x, Scalar::Bool);
            return self.convert(is_set, Scalar::I32);
        }
        if self.target.has_whole_functions {
            let sign = self.vulkan(VulkanMath::Sign, &[x]);
            return self.convert(sign, Scalar::I32);
        }
        let [positive, negative] = [Compare::Greater, Compare::Less].map(|test| {
            let holds = self.compare_with(test, x, 0.0);
            self.convert(holds, Scalar::I32)
        });
        self.subtract(positive, negative)
    }

    pub fn clamp(&mut self, x: Value, low: Value, high: Value) -> Value {
        if self.target.has_whole_functions {
            return self.vulkan(VulkanMath::Clamp, &[x, low, high]);
        }
        let raised = self.math(Math::Max, &[x, low]);
        self.math(Math::Min, &[raised, high])
    }

    pub fn clamp_between(&mut self, x: Value, low: f64, high: f64) -> Value {
        let (low, high) = (self.number_like(x, low), self.number_like(x, high));
        self.clamp(x, low, high)
    }

    pub fn multiply_add(&mut self, a: Value, b: Value, c: Value) -> Value {
        if self.target.has_whole_functions && !self.scalar(a).is_float() {
            let product = self.multiply(a, b);
            return self.add(product, c);
        }
        self.math(Math::MultiplyAdd, &[a, b, c])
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

    pub fn exp(&mut self, x: Value) -> Value {
        if self.target.has_whole_functions {
            return self.vulkan(VulkanMath::Exp, &[x]);
        }
        let scaled = self.binary_with(Binary::Multiply, x, LOG2_E);
        self.math(Math::Exp2, &[scaled])
    }

    pub fn log(&mut self, x: Value) -> Value {
        if self.target.has_whole_functions { self.vulkan(VulkanMath::Log, &[x]) } else { self.scaled_log2(x, LN_2) }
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

    pub fn fmod(&mut self, x: Value, y: Value) -> Value {
        if self.target.has_whole_functions {
            return self.binary(Binary::Remainder, x, y);
        }
        let quotient = self.binary(Binary::Divide, x, y);
        let opposite = self.negate(quotient);
        let is_positive = self.compare(Compare::GreaterEqual, quotient, opposite);
        let size = self.math(Math::Abs, &[quotient]);
        let fraction = self.math(Math::Fraction, &[size]);
        let negative = self.negate(fraction);
        let signed = self.select(is_positive, fraction, negative);
        self.multiply(signed, y)
    }

    pub fn atan2(&mut self, y: Value, x: Value) -> Value {
        if self.target.has_whole_functions {
            return self.vulkan(VulkanMath::Atan2, &[y, x]);
        }
        let slope = self.binary(Binary::Divide, y, x);
        let angle = self.math(Math::Atan, &[slope]);
        let [left, vertical] = [Compare::Less, Compare::Equal].map(|test| self.compare_with(test, x, 0.0));
        let [above, below] = [Compare::GreaterEqual, Compare::Less].map(|test| self.compare_with(test, y, 0.0));
        let corrections = [
            (left, above, self.binary_with(Binary::Add, angle, PI)),
            (left, below, self.binary_with(Binary::Add, angle, -PI)),
            (vertical, below, self.number_like(x, -FRAC_PI_2)),
            (vertical, above, self.number_like(x, FRAC_PI_2)),
        ];
        corrections.into_iter().fold(angle, |angle, (horizontally, vertically, corrected)| {
            let applies = self.binary(Binary::And, horizontally, vertically);
            self.select(applies, corrected, angle)
        })
    }

    pub fn lerp(&mut self, from: Value, to: Value, amount: Value) -> Value {
        if self.target.has_whole_functions {
            return self.vulkan(VulkanMath::Lerp, &[from, to, amount]);
        }
        let range = self.subtract(to, from);
        let part = self.multiply(amount, range);
        self.add(from, part)
    }

    pub fn step(&mut self, edge: Value, x: Value) -> Value {
        let below = self.compare(Compare::Less, x, edge);
        let (zero, one) = (self.number_like(x, 0.0), self.number_like(x, 1.0));
        self.select(below, zero, one)
    }

    pub fn smooth_step(&mut self, low: Value, high: Value, x: Value) -> Value {
        if self.target.has_whole_functions {
            return self.vulkan(VulkanMath::SmoothStep, &[low, high, x]);
        }
        let (range, along) = (self.subtract(high, low), self.subtract(x, low));
        let ratio = self.binary(Binary::Divide, along, range);
        let t = self.math(Math::Saturate, &[ratio]);
        let (three, twice) = (self.number_like(t, 3.0), self.binary_with(Binary::Multiply, t, 2.0));
        let falling = self.subtract(three, twice);
        let product = self.multiply(t, falling);
        self.multiply(t, product)
    }

    pub fn fwidth(&mut self, x: Value) -> Value {
        if self.target.has_whole_functions {
            return self.emit_like(Op::Derivative(Derivative::Width), &[x]);
        }
        let [across, down] = [Derivative::CoarseX, Derivative::CoarseY].map(|direction| {
            let change = self.emit_like(Op::Derivative(direction), &[x]);
            self.math(Math::Abs, &[change])
        });
        self.add(across, down)
    }

    /// Whether all, or any, of the components of a scalar, a vector or a matrix are not zero.
    pub fn all_or_any(&mut self, value: Value, all: bool) -> Value {
        let (combine, whole) = if all { (Binary::And, VulkanMath::All) } else { (Binary::Or, VulkanMath::Any) };
        let truths = self.convert_all(value, Scalar::Bool);
        if self.target.has_whole_functions && self.lanes(truths) > 1 {
            return self.emit(Op::VulkanMath(whole), Type::BOOL, &[truths]);
        }
        self.reduce(truths, |this, a, b| this.binary(combine, a, b))
    }
}
