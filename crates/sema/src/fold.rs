//! Arithmetic on scalar constants. An operation whose result is undefined is left for the target to perform.

use crate::element::Element;
use crate::tree::{BinaryOperator, Constant, Intrinsic, UnaryOperator};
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

/// The few intrinsics that sizes and template arguments are computed with. `element` is the arguments' type.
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
        _ => None,
    }
}
