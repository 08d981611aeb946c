//! Floating-point arithmetic that carries a bound on its distance from exact arithmetic.
//!
//! Only rounding that really happens adds to the bound, so a tie between exact values is still a tie.

use crate::program::Float::{self, *};
use crate::program::{Sign, ordering};
use crate::scalar::{MARGIN, Scalar, Type, decode, encode, epsilon, mask, signed};
use crate::world::mix;

/// A value and its error.
type Estimate = (f64, f64);

#[inline]
fn estimate(value: Scalar, bits: u8) -> Estimate {
    (decode(value.bits, bits), value.error.into())
}

/// Rounds to the type. Compilers assume that arithmetic gives no NaN and does not overflow, so neither is held to.
#[inline]
fn rounded((value, error): Estimate, bits: u8) -> Scalar {
    let encoded = encode(value, bits);
    let error = if value.is_infinite() { error } else { error + (decode(encoded, bits) - value).abs() } as f32;
    match error.is_finite() {
        true => Scalar { bits: encoded, error, float_bits: bits, ..Scalar::default() },
        false => Scalar { float_bits: bits, ..Scalar::unsure(encoded) },
    }
}

fn sum((a, a_error): Estimate, (b, b_error): Estimate) -> Estimate {
    let sum = a + b;
    let part = sum - a;
    (sum, a_error + b_error + ((a - (sum - part)) + (b - part)).abs())
}

fn product((a, a_error): Estimate, (b, b_error): Estimate, bits: u8) -> Estimate {
    let lost = if bits == 64 { a.mul_add(b, -(a * b)).abs() } else { 0.0 };
    (a * b, a.abs() * b_error + b.abs() * a_error + a_error * b_error + lost)
}

fn evaluate(op: Float, a: f64, b: f64) -> f64 {
    match op {
        Add => a + b,
        Subtract => a - b,
        Multiply | FusedMultiplyAdd => a * b,
        Divide => a / b,
        Remainder => a % b,
        Min => a.min(b),
        Max => a.max(b),
        Power if a < 0.0 || (a == 0.0 && b <= 0.0) => f64::NAN,
        Power => a.powf(b),
        Atan2 => a.atan2(b),
        Negate => -a,
        Abs => a.abs(),
        Floor => a.floor(),
        Ceiling => a.ceil(),
        Truncate => a.trunc(),
        Round => a.round_ties_even(),
        Fraction => a - a.floor(),
        Sqrt => a.sqrt(),
        InverseSqrt => 1.0 / a.sqrt(),
        Exp2 => a.exp2(),
        Log2 => a.log2(),
        Exp => a.exp(),
        Log => a.ln(),
        Sin => a.sin(),
        Cos => a.cos(),
        Tan => a.tan(),
        Asin => a.asin(),
        Acos => a.acos(),
        Atan => a.atan(),
        Sinh => a.sinh(),
        Cosh => a.cosh(),
        Tanh => a.tanh(),
    }
}

/// The error of a function that rises or falls between the corners of its arguments' ranges.
fn by_corners(op: Float, (a, a_error): Estimate, (b, b_error): Estimate) -> Estimate {
    let value = evaluate(op, a, b);
    let corners = [(-1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (1.0, -1.0)];
    let count = if b_error != 0.0 { 4 } else { 2 * usize::from(a_error != 0.0) };
    // Across a step, the margin is the chance of taking it and not a part of its height.
    let is_stepped = matches!(op, Floor | Ceiling | Truncate | Round | Fraction | Remainder | Atan2);
    let reach = if is_stepped { MARGIN } else { 1.0 };
    let distance = |&(i, j): &(f64, f64)| match evaluate(op, a + i * reach * a_error, b + j * reach * b_error) {
        corner if corner == value => 0.0,
        corner if corner.is_nan() => f64::INFINITY,
        corner => (corner - value).abs(),
    };
    (value, corners[..count].iter().map(distance).fold(0.0, f64::max))
}

/// Beyond this error, a periodic function's corners could be whole periods apart.
const PART_OF_A_PERIOD: f64 = 0.125;

#[inline]
pub fn apply(op: Float, bits: u8, operands: [Scalar; 3]) -> Scalar {
    let operands = operands.map(|operand| operand.as_width(bits));
    let [a, b, c] = operands.map(|operand| estimate(operand, bits));
    let (value, mut error) = match op {
        Add => sum(a, b),
        Subtract => sum(a, (-b.0, b.1)),
        Multiply => product(a, b, bits),
        FusedMultiplyAdd => (a.0.mul_add(b.0, c.0), sum(product(a, b, bits), c).1),
        Negate | Abs => (evaluate(op, a.0, 0.0), a.1),
        Sin | Cos => (evaluate(op, a.0, 0.0), a.1.min(2.0)),
        Divide | Remainder if b.0.abs() <= MARGIN * b.1 => (evaluate(op, a.0, b.0), f64::INFINITY),
        Fraction if a.1 > PART_OF_A_PERIOD => (evaluate(op, a.0, 0.0), 1.0),
        Remainder if a.1 + b.1 * (a.0 / b.0).abs() > PART_OF_A_PERIOD * b.0.abs() => (a.0 % b.0, b.0.abs()),
        Tan if a.1 > PART_OF_A_PERIOD * a.0.cos().abs() => (a.0.tan(), f64::INFINITY),
        // The sign of a zero, which compilers do not keep, would choose the half turn.
        Atan2 if a.0 == 0.0 && b.0 <= 0.0 => (a.0.atan2(b.0), f64::INFINITY),
        _ => by_corners(op, a, b),
    };
    if value.is_infinite() {
        let is_carried = (a.0.is_infinite() || b.0.is_infinite()) && op != Divide;
        let is_logarithm = matches!(op, Log | Log2) && a.1 == 0.0;
        error = if is_carried || is_logarithm { 0.0 } else { f64::INFINITY };
    } else if bits == 64 && op == Divide {
        error += (value.mul_add(b.0, -a.0) / b.0).abs();
    }
    rounded((value, error), bits).resting_on(&operands)
}

pub fn compare(accepted: u8, bits: u8, left: Scalar, right: Scalar) -> Scalar {
    let operands = [left.as_width(bits), right.as_width(bits)];
    let [(a, a_error), (b, b_error)] = operands.map(|operand| estimate(operand, bits));
    let outcome = |a: f64| match a.partial_cmp(&b) {
        Some(std::cmp::Ordering::Less) => accepted & ordering::LESS != 0,
        Some(std::cmp::Ordering::Equal) => accepted & ordering::EQUAL != 0,
        Some(std::cmp::Ordering::Greater) => accepted & ordering::GREATER != 0,
        None => accepted & ordering::UNORDERED != 0,
    };
    let (result, reach) = (outcome(a), MARGIN * (a_error + b_error));
    let is_close = reach != 0.0 && (a - b).abs() <= reach;
    let could_differ = is_close && [a - reach, b, a + reach].into_iter().any(|a| outcome(a) != result);
    Scalar::exact(result.into()).blurred(could_differ.into(), &[]).resting_on(&operands)
}

pub fn convert(value: Scalar, from: Type, to: Type, sign: Sign) -> Scalar {
    let value = value.as_type(from);
    let extend = |number| if sign == Sign::Signed { signed(number, from.bits()) as u64 } else { number };
    let result = match (from, to) {
        (Type::Int(_), Type::Int(bits)) => {
            return Scalar { bits: extend(value.bits), unknown: extend(value.unknown), ..value }.as_integer(bits);
        }
        (Type::Int(_), Type::Float(bits)) => {
            let exact = if sign == Sign::Signed { i128::from(extend(value.bits) as i64) } else { value.bits.into() };
            let near = if bits == 32 { f64::from(exact as f32) } else { exact as f64 };
            rounded((near, (near as i128 - exact).abs() as f64), bits)
        }
        (Type::Float(from), Type::Float(bits)) => rounded(estimate(value, from), bits),
        (Type::Float(from), Type::Int(bits)) => {
            let (number, error) = estimate(value, from);
            let range = i128::from(mask(bits));
            let (least, most) = if sign == Sign::Signed { (-range / 2 - 1, range / 2) } else { (0, range) };
            let [low, whole, high] = [-MARGIN, 0.0, MARGIN].map(|side| (number + side * error) as i128);
            let result = whole.clamp(least, most) as u64 & mask(bits);
            let is_sure = low == high && (least..=most).contains(&whole) && !number.is_nan();
            if is_sure { Scalar::exact(result) } else { Scalar::unsure(result) }
        }
    };
    result.resting_on(&[value])
}

pub fn pack_half(value: Scalar) -> Scalar {
    let value = value.as_width(32);
    let (number, error) = estimate(value, 32);
    match [-MARGIN, MARGIN].map(|side| encode(number + side * error, 16)) {
        [low, high] if low == high => Scalar::exact(encode(number, 16)),
        _ => rounded((number, error), 16),
    }
    .resting_on(&[value])
}

/// Where the condition is not known, nor is more than what the two sides have in common.
pub fn select(condition: Scalar, if_true: Scalar, if_false: Scalar) -> Scalar {
    let (chosen, other) = if condition.bits & 1 != 0 { (if_true, if_false) } else { (if_false, if_true) };
    if condition.unknown & 1 == 0 {
        return chosen;
    }
    let bits = chosen.float_bits;
    if bits != 0 && bits == other.float_bits && !condition.is_undefined {
        let ((a, a_error), (b, b_error)) = (estimate(chosen, bits), estimate(other, bits));
        return rounded((a, a_error.max(b_error + (a - b).abs())), bits).resting_on(&[chosen, other]);
    }
    let (a, b) = (chosen.as_integer(64), other.as_integer(64));
    a.blurred(a.bits ^ b.bits | b.unknown, &[condition])
}

/// A wave over a weighted sum of the arguments, between zero and one. An integer is its height in a few steps.
pub fn filter(ty: Type, hash: u64, arguments: impl Iterator<Item = Scalar>) -> Scalar {
    const AMPLITUDE: f64 = 0.45;
    const INTEGER_STEPS: f64 = 8.0;
    let unit = |salt| (mix(hash, salt) % 1024) as f64 / 1024.0;
    let (mut phase, mut error, mut doubt) = (std::f64::consts::TAU * unit(0), 0.0, Scalar::default());
    for (salt, argument) in (1..).zip(arguments) {
        let argument = argument.as_width(32);
        let ((value, value_error), weight) = (estimate(argument, 32), 0.5 + unit(salt));
        phase += weight * value;
        error += weight * value_error;
        doubt = doubt.resting_on(&[argument]);
    }
    let height = f64::from((0.5 + AMPLITUDE * phase.sin()) as f32);
    let error = if error == 0.0 { 0.0 } else { error.min(2.0) * AMPLITUDE + epsilon(32) };
    match ty {
        Type::Float(bits) => rounded((height, error), bits),
        Type::Int(_) => {
            convert(rounded((height * INTEGER_STEPS, error * INTEGER_STEPS), 32), Type::FLOAT, ty, Sign::Unsigned)
        }
    }
    .resting_on(&[doubt])
}
