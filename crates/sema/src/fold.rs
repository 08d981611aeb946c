//! Arithmetic on scalar constants. An operation whose result is undefined is left for the target to perform.

use crate::element::Element;
use crate::tree::{BinaryOperator, Constant, Intrinsic, UnaryOperator};
use smallvec::SmallVec;
use std::cmp::Ordering;

fn width(element: Element) -> u32 {
    if element == Element::LiteralInt { 64 } else { element.scalar().bits() }
}

/// Wraps to the type's width, extending by its sign.
pub(crate) fn integer(value: i64, element: Element) -> Constant {
    let unused = 64 - width(element);
    let shifted = value << unused;
    Constant::Integer(if element.is_unsigned() { (shifted as u64 >> unused) as i64 } else { shifted >> unused })
}

/// Rounds to the type's precision.
pub(crate) fn float(value: f64, element: Element) -> Constant {
    Constant::Float(match element {
        Element::Double | Element::LiteralFloat => value,
        Element::Float16 => half::f16::from_f64(value).to_f64(),
        _ => (value as f32).into(),
    })
}

fn exact(value: i64, element: Element) -> i128 {
    if element.is_unsigned() { (value as u64).into() } else { value.into() }
}

pub(crate) fn convert(value: Constant, from: Element, to: Element) -> Option<Constant> {
    Some(match value {
        _ if to == Element::Bool => Constant::Bool(is_true(value)),
        Constant::Bool(value) => return convert(Constant::Integer(value.into()), Element::Int, to),
        Constant::Integer(value) if to.is_integer() => integer(value, to),
        Constant::Integer(value) if to.scalar().bits() == 32 && !to.is_literal() => {
            Constant::Float((exact(value, from) as f32).into())
        }
        Constant::Integer(value) => float(exact(value, from) as f64, to),
        Constant::Float(value) if to.is_float() => float(value, to),
        Constant::Float(value) => {
            let bits = width(to);
            let (least, most) = if to.is_unsigned() {
                (0, (1i128 << bits) - 1)
            } else {
                (-(1i128 << (bits - 1)), (1i128 << (bits - 1)) - 1)
            };
            let whole = value as i128;
            // A literal has no type to be left in, so it saturates.
            if !from.is_literal() && (value.is_nan() || !(least..=most).contains(&whole)) {
                return None;
            }
            integer(whole.clamp(least, most) as i64, to)
        }
    })
}

pub(crate) fn is_true(value: Constant) -> bool {
    match value {
        Constant::Bool(value) => value,
        Constant::Integer(value) => value != 0,
        Constant::Float(value) => value != 0.0,
    }
}

pub(crate) fn unary(operator: UnaryOperator, value: Constant, element: Element) -> Option<Constant> {
    Some(match (operator, value) {
        (UnaryOperator::Negate, Constant::Integer(value)) => integer(value.wrapping_neg(), element),
        (UnaryOperator::Negate, Constant::Float(value)) => Constant::Float(-value),
        (UnaryOperator::Complement, Constant::Integer(value)) => integer(!value, element),
        (UnaryOperator::Not, Constant::Bool(value)) => Constant::Bool(!value),
        _ => return None,
    })
}

fn order(left: Constant, right: Constant, element: Element) -> Option<Ordering> {
    match (left, right) {
        (Constant::Bool(left), Constant::Bool(right)) => Some(left.cmp(&right)),
        (Constant::Integer(left), Constant::Integer(right)) => Some(exact(left, element).cmp(&exact(right, element))),
        (Constant::Float(left), Constant::Float(right)) => left.partial_cmp(&right),
        _ => None,
    }
}

/// Both operands are of type `element`.
pub(crate) fn binary(operator: BinaryOperator, left: Constant, right: Constant, element: Element) -> Option<Constant> {
    use BinaryOperator::*;
    let compare = |test: fn(Ordering) -> bool| Some(Constant::Bool(order(left, right, element).is_some_and(test)));
    match (operator, left, right) {
        (Less, ..) => compare(Ordering::is_lt),
        (Greater, ..) => compare(Ordering::is_gt),
        (LessEqual, ..) => compare(Ordering::is_le),
        (GreaterEqual, ..) => compare(Ordering::is_ge),
        (Equal, ..) => compare(Ordering::is_eq),
        (NotEqual, ..) => Some(Constant::Bool(order(left, right, element) != Some(Ordering::Equal))),
        (LogicalAnd | BitAnd, Constant::Bool(left), Constant::Bool(right)) => Some(Constant::Bool(left && right)),
        (LogicalOr | BitOr, Constant::Bool(left), Constant::Bool(right)) => Some(Constant::Bool(left || right)),
        (BitXor, Constant::Bool(left), Constant::Bool(right)) => Some(Constant::Bool(left != right)),
        (_, Constant::Integer(left), Constant::Integer(right)) => {
            Some(integer(integer_binary(operator, left, right, element)?, element))
        }
        (Add, Constant::Float(left), Constant::Float(right)) => Some(float(left + right, element)),
        (Subtract, Constant::Float(left), Constant::Float(right)) => Some(float(left - right, element)),
        (Multiply, Constant::Float(left), Constant::Float(right)) => Some(float(left * right, element)),
        (Divide, Constant::Float(left), Constant::Float(right)) => Some(float(left / right, element)),
        (Remainder, Constant::Float(left), Constant::Float(right)) => Some(float(left % right, element)),
        _ => None,
    }
}

fn integer_binary(operator: BinaryOperator, left: i64, right: i64, element: Element) -> Option<i64> {
    use BinaryOperator::*;
    let distance = right as u32 & (width(element) - 1);
    Some(match operator {
        Add => left.wrapping_add(right),
        Subtract => left.wrapping_sub(right),
        Multiply => left.wrapping_mul(right),
        Divide => exact(left, element).checked_div(exact(right, element))? as i64,
        Remainder => exact(left, element).checked_rem(exact(right, element))? as i64,
        ShiftLeft => left << distance,
        ShiftRight => (exact(left, element) >> distance) as i64,
        BitAnd => left & right,
        BitOr => left | right,
        BitXor => left ^ right,
        _ => return None,
    })
}

/// An intrinsic that works on each component by itself. `element` is the type of its last argument.
pub(crate) fn intrinsic(intrinsic: Intrinsic, arguments: &[Constant], element: Element) -> Option<Constant> {
    let least = |left, right| Some(if order(left, right, element)?.is_le() { left } else { right });
    let greatest = |left, right| Some(if order(left, right, element)?.is_ge() { left } else { right });
    match (intrinsic, arguments) {
        (Intrinsic::Min, &[left, right]) => least(left, right),
        (Intrinsic::Max, &[left, right]) => greatest(left, right),
        (Intrinsic::Clamp, &[value, low, high]) => least(greatest(value, low)?, high),
        (Intrinsic::Abs, &[Constant::Integer(value)]) => Some(integer(exact(value, element).abs() as i64, element)),
        (Intrinsic::Abs, &[Constant::Float(value)]) => Some(Constant::Float(value.abs())),
        (Intrinsic::Select, &[Constant::Bool(condition), then, otherwise]) => {
            Some(if condition { then } else { otherwise })
        }
        (Intrinsic::AsUint, &[value]) => Some(integer(word(value)?.into(), Element::Uint)),
        (Intrinsic::AsInt, &[value]) => Some(integer(word(value)?.into(), Element::Int)),
        (Intrinsic::AsFloat, &[value]) => number(f32::from_bits(word(value)?).into(), Element::Float),
        _ => {
            let real = |&argument| if let Constant::Float(value) = argument { Some(value) } else { None };
            let reals: SmallVec<[f64; 3]> = arguments.iter().map(real).collect::<Option<_>>()?;
            number(real_function(intrinsic, &reals)?, element)
        }
    }
}

/// A NaN is left to the target, because its bits would not survive here.
fn number(value: f64, element: Element) -> Option<Constant> {
    (!value.is_nan()).then(|| float(value, element))
}

/// The bits of a 32-bit constant.
fn word(value: Constant) -> Option<u32> {
    match value {
        Constant::Integer(value) => Some(value as u32),
        Constant::Float(value) if !value.is_nan() => Some((value as f32).to_bits()),
        _ => None,
    }
}

/// Uses `libm`, so that the result is the same on every host.
fn real_function(intrinsic: Intrinsic, arguments: &[f64]) -> Option<f64> {
    use Intrinsic::*;
    Some(match (intrinsic, arguments) {
        (Acos, &[x]) => libm::acos(x),
        (Asin, &[x]) => libm::asin(x),
        (Atan, &[x]) => libm::atan(x),
        (Atan2, &[y, x]) => libm::atan2(y, x),
        (Ceil, &[x]) => x.ceil(),
        (Cos, &[x]) => libm::cos(x),
        (Cosh, &[x]) => libm::cosh(x),
        (Degrees, &[x]) => x.to_degrees(),
        (Exp, &[x]) => libm::exp(x),
        (Exp2, &[x]) => libm::exp2(x),
        (Floor, &[x]) => x.floor(),
        (Fmod, &[x, y]) => x % y,
        (Frac, &[x]) => x - x.floor(),
        (Ldexp, &[x, exponent]) => x * libm::exp2(exponent),
        (Lerp, &[from, to, amount]) => from + amount * (to - from),
        (Log, &[x]) => libm::log(x),
        (Log10, &[x]) => libm::log10(x),
        (Log2, &[x]) => libm::log2(x),
        (Mad, &[a, b, c]) => a * b + c,
        (Pow, &[x, y]) => libm::pow(x, y),
        (Radians, &[x]) => x.to_radians(),
        (Rcp, &[x]) => 1.0 / x,
        (Round, &[x]) => x.round_ties_even(),
        (Rsqrt, &[x]) => 1.0 / x.sqrt(),
        (Saturate, &[x]) => x.clamp(0.0, 1.0),
        (Sin, &[x]) => libm::sin(x),
        (Sinh, &[x]) => libm::sinh(x),
        (SmoothStep, &[low, high, x]) => {
            let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
            t * t * (3.0 - 2.0 * t)
        }
        (Sqrt, &[x]) => x.sqrt(),
        (Step, &[edge, x]) => u8::from(x >= edge).into(),
        (Tan, &[x]) => libm::tan(x),
        (Tanh, &[x]) => libm::tanh(x),
        (Trunc, &[x]) => x.trunc(),
        _ => return None,
    })
}
