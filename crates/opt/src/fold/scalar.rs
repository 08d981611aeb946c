//! Evaluates one component of an operation.

use std::cmp::Ordering;

use hlslc_interface::Scalar;
use hlslc_ir::{Binary, Compare, Formula, Math, Op};

use super::number::Number;

pub fn fold(op: Op, result: Scalar, args: &[Number]) -> Option<Number> {
    let first = args[0];
    match op {
        Op::Compare(compare) => Some(Number::bool(holds(compare, first, args[1]))),
        Op::Convert => Some(convert(first, result)),
        Op::Bitcast => Some(Number::new(result, first.bits)),
        Op::Not => Some(Number::new(result, !first.bits)),
        Op::Negate if result.is_float() => Some(Number::new(result, first.bits ^ 1 << (result.bits() - 1))),
        Op::Math(math @ (Math::IsNan | Math::IsInfinite | Math::IsFinite | Math::IsNormal)) => {
            Some(Number::bool(classify(math, first)))
        }
        _ if first.scalar.is_float() => {
            let operand = |index: usize| args.get(index).map_or(0.0, |number| number.float());
            float(op, result, operand(0), operand(1), operand(2)).map(|value| Number::from_float(result, value))
        }
        _ => integer(op, args).map(|value| Number::new(result, value as u64)),
    }
}

fn holds(compare: Compare, a: Number, b: Number) -> bool {
    let order =
        if a.scalar.is_float() { a.float().partial_cmp(&b.float()) } else { Some(a.integer().cmp(&b.integer())) };
    match compare {
        Compare::Equal => order == Some(Ordering::Equal),
        Compare::NotEqual => order != Some(Ordering::Equal),
        Compare::Less => order.is_some_and(Ordering::is_lt),
        Compare::LessEqual => order.is_some_and(Ordering::is_le),
        Compare::Greater => order.is_some_and(Ordering::is_gt),
        Compare::GreaterEqual => order.is_some_and(Ordering::is_ge),
    }
}

/// A float that is out of an integer's range goes to the nearest end of it, and NaN to zero, as devices do.
fn convert(from: Number, to: Scalar) -> Number {
    match (from.scalar.is_float(), to.is_float()) {
        (true, true) => Number::from_float(to, from.float()),
        (true, false) => {
            let magnitude = 1i128 << (to.bits() - u32::from(to.is_signed()));
            let lowest = if to.is_signed() { -magnitude } else { 0 };
            Number::new(to, (from.float() as i128).clamp(lowest, magnitude - 1) as u64)
        }
        (false, true) if to == Scalar::F64 => Number::from_float(to, from.integer() as f64),
        (false, true) => Number::from_float(to, (from.integer() as f32).into()),
        (false, false) => Number::new(to, from.integer() as u64),
    }
}

fn classify(math: Math, number: Number) -> bool {
    let value = number.float();
    let smallest_normal = match number.scalar {
        Scalar::F16 => half::f16::MIN_POSITIVE.to_f64(),
        Scalar::F64 => f64::MIN_POSITIVE,
        _ => f32::MIN_POSITIVE.into(),
    };
    match math {
        Math::IsNan => value.is_nan(),
        Math::IsInfinite => value.is_infinite(),
        Math::IsFinite => value.is_finite(),
        _ => value.is_finite() && value.abs() >= smallest_normal,
    }
}

fn float(op: Op, scalar: Scalar, a: f64, b: f64, c: f64) -> Option<f64> {
    let rounded = |value| Number::from_float(scalar, value).float();
    Some(match op {
        Op::Binary(Binary::Add) => a + b,
        Op::Binary(Binary::Subtract) => a - b,
        Op::Binary(Binary::Multiply) => a * b,
        Op::Binary(Binary::Divide) => a / b,
        Op::Binary(Binary::Remainder) => a % b,
        Op::Math(Math::Abs) => a.abs(),
        Op::Math(Math::Min) => minimum(a, b),
        Op::Math(Math::Max) => maximum(a, b),
        Op::Math(Math::MultiplyAdd) => rounded(a * b) + c,
        Op::Math(Math::FusedMultiplyAdd) => a.mul_add(b, c),
        Op::Math(Math::Saturate) => minimum(maximum(a, 0.0), 1.0),
        Op::Math(Math::Floor) => a.floor(),
        Op::Math(Math::Ceil) => a.ceil(),
        Op::Math(Math::Truncate) => a.trunc(),
        Op::Math(Math::Round) => a.round_ties_even(),
        Op::Math(Math::Fraction) => Some(a - a.floor()).filter(|&fraction| rounded(fraction) < 1.0)?,
        Op::Formula(Formula::Clamp) => minimum(maximum(a, b), c),
        Op::Formula(Formula::Sign) => f64::from(i8::from(a > 0.0) - i8::from(a < 0.0)),
        Op::Formula(Formula::Lerp) => a * (1.0 - c) + b * c,
        Op::Formula(Formula::SmoothStep) if a != b => {
            let along = minimum(maximum((c - a) / (b - a), 0.0), 1.0);
            along * along * (3.0 - 2.0 * along)
        }
        // Outside a function's domain, the device or the validator has the last word.
        _ => transcendental(op, a, b).filter(|value| a.is_finite() && value.is_finite())?,
    })
}

/// Unlike `f64::min`, this settles which zero is the lesser.
fn minimum(a: f64, b: f64) -> f64 {
    if a.is_nan() || !b.is_nan() && b.total_cmp(&a).is_lt() { b } else { a }
}

fn maximum(a: f64, b: f64) -> f64 {
    -minimum(-a, -b)
}

/// The system's own functions would round differently from one system to the next.
fn transcendental(op: Op, a: f64, b: f64) -> Option<f64> {
    Some(match op {
        Op::Math(Math::Sqrt) => a.sqrt(),
        Op::Math(Math::InverseSqrt) => 1.0 / a.sqrt(),
        Op::Math(Math::Exp2) => libm::exp2(a),
        Op::Math(Math::Log2) => libm::log2(a),
        // A device gives NaN for any negative base, but DXC folds one with a whole exponent, and shaders rely on it.
        Op::Math(Math::Pow) => libm::pow(a, b),
        Op::Math(Math::Sin) => libm::sin(a),
        Op::Math(Math::Cos) => libm::cos(a),
        Op::Math(Math::Tan) => libm::tan(a),
        Op::Math(Math::Asin) => libm::asin(a),
        Op::Math(Math::Acos) => libm::acos(a),
        Op::Math(Math::Atan) => libm::atan(a),
        Op::Math(Math::Sinh) => libm::sinh(a),
        Op::Math(Math::Cosh) => libm::cosh(a),
        Op::Math(Math::Tanh) => libm::tanh(a),
        Op::Formula(Formula::Exp) => libm::exp(a),
        Op::Formula(Formula::Log) => libm::log(a),
        Op::Formula(Formula::Atan2) if a != 0.0 || b != 0.0 => libm::atan2(a, b),
        _ => return None,
    })
}

/// The result is cut to its width by the caller.
fn integer(op: Op, args: &[Number]) -> Option<i128> {
    let operand = |index: usize| args.get(index).map_or(0, |number| number.integer());
    let (a, b, c) = (operand(0), operand(1), operand(2));
    let (bits, width) = (args[0].bits, args[0].scalar.bits());
    Some(match op {
        Op::Binary(Binary::Add) => a + b,
        Op::Binary(Binary::Subtract) => a - b,
        Op::Binary(Binary::Multiply) => a.wrapping_mul(b),
        Op::Binary(Binary::Divide) => a.checked_div(b)?,
        Op::Binary(Binary::Remainder) => a.checked_rem(b)?,
        Op::Binary(Binary::And) => a & b,
        Op::Binary(Binary::Or) => a | b,
        Op::Binary(Binary::Xor) => a ^ b,
        Op::Binary(Binary::ShiftLeft) => a << (b as u32 & (width - 1)),
        Op::Binary(Binary::ShiftRight) => a >> (b as u32 & (width - 1)),
        Op::Negate => -a,
        Op::Math(Math::Abs) => a.abs(),
        Op::Math(Math::Min) => a.min(b),
        Op::Math(Math::Max) => a.max(b),
        Op::Math(Math::MultiplyAdd) => a.wrapping_mul(b).wrapping_add(c),
        Op::Math(Math::CountBits) => bits.count_ones().into(),
        Op::Math(Math::FirstBitLow) if bits == 0 => -1,
        Op::Math(Math::FirstBitLow) => bits.trailing_zeros().into(),
        Op::Math(Math::FirstBitHigh) => 127 - i128::from(if a < 0 { !a } else { a }.leading_zeros()),
        Op::Math(Math::ReverseBits) => (bits.reverse_bits() >> (64 - width)).into(),
        Op::Formula(Formula::Clamp) => a.max(b).min(c),
        Op::Formula(Formula::Sign) => a.signum(),
        _ => return None,
    })
}
