//! Which bits of an integer may be set.

use hlslc_interface::Scalar;
use hlslc_ir::{Binary, Function, Math, Op, Packing, Pool, Value};

use crate::fold::splat_of;

pub fn all_ones(scalar: Scalar) -> u64 {
    u64::MAX >> (64 - scalar.bits())
}

/// The bits that may be set in any component.
pub fn possible_bits(function: &Function, pool: &Pool, value: Value) -> u64 {
    within(function, pool, value, 3)
}

fn within(function: &Function, pool: &Pool, value: Value, depth: u32) -> u64 {
    let Some((scalar, _)) = function.type_of(pool, value).as_vector() else { return u64::MAX };
    let all = all_ones(scalar);
    let bits_of = |value| pool.as_bits(splat_of(pool, value)?);
    let Some((op, args)) = function.definition(value).filter(|_| depth > 0 && !scalar.is_minimum_precision()) else {
        return bits_of(value).unwrap_or(all);
    };
    let of = |index: usize| within(function, pool, args[index], depth - 1);
    let count = || bits_of(args[1]).filter(|&count| count < scalar.bits().into());
    let positive =
        |scalar: Scalar, bits: u64| (scalar.is_unsigned() || bits >> (scalar.bits() - 1) == 0).then_some(bits);
    let up_to = |bits: u64| u64::MAX.checked_shr(bits.leading_zeros()).unwrap_or(0);
    let from = || {
        let (from, _) = function.type_of(pool, args[0]).as_vector()?;
        (from.is_integer() && !from.is_minimum_precision()).then_some(from)
    };
    let known = match op {
        Op::Binary(Binary::And) => Some(of(0) & of(1)),
        Op::Binary(Binary::Or | Binary::Xor) => Some(of(0) | of(1)),
        Op::Binary(Binary::ShiftLeft) => count().map(|count| of(0) << count),
        Op::Binary(Binary::ShiftRight) => count().and_then(|count| Some(positive(scalar, of(0))? >> count)),
        Op::Binary(Binary::Remainder) if scalar.is_unsigned() => bits_of(args[1]).map(|d| up_to(d.wrapping_sub(1))),
        Op::Math(Math::Min) if scalar.is_unsigned() => Some(up_to(of(0).min(of(1)))),
        Op::Select => Some(of(1) | of(2)),
        Op::Bitcast => from().map(|_| of(0)),
        Op::Convert => from().and_then(|from| positive(from, of(0))),
        Op::Packing(Packing::FloatToHalfBits) => Some(0xffff),
        _ => None,
    };
    known.unwrap_or(all) & all
}
