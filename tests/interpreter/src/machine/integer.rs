//! Integer arithmetic, which follows unknown bits one by one where it can.

use crate::program::Integer::{self, *};
use crate::scalar::{Scalar, mask, signed};

/// `None` where the formats leave the result open.
fn compute(op: Integer, bits: u8, a: u64, b: u64) -> Option<u64> {
    let (x, y) = (signed(a, bits), signed(b, bits));
    let shift = || (b < bits.into()).then_some(b);
    let divisor = || (y != 0 && (y != -1 || x != signed(1 << (bits - 1), bits))).then_some(y);
    Some(match op {
        Add => a.wrapping_add(b),
        Subtract => a.wrapping_sub(b),
        Multiply => a.wrapping_mul(b),
        UnsignedDivide => a.checked_div(b)?,
        UnsignedRemainder => a.checked_rem(b)?,
        SignedDivide => (x / divisor()?) as u64,
        SignedRemainder => (x % divisor()?) as u64,
        SignedModulo => {
            let remainder = x % divisor()?;
            (if remainder != 0 && (remainder < 0) != (y < 0) { remainder + y } else { remainder }) as u64
        }
        ShiftLeft => a << shift()?,
        ShiftRight => a >> shift()?,
        SignedShiftRight => (x >> shift()?) as u64,
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        UnsignedMin => a.min(b),
        UnsignedMax => a.max(b),
        SignedMin => x.min(y) as u64,
        SignedMax => x.max(y) as u64,
        Equal => (a == b).into(),
        UnsignedLess => (a < b).into(),
        SignedLess => (x < y).into(),
        CountBits => a.count_ones().into(),
        ReverseBits => a.reverse_bits() >> (64 - bits),
        LowestBit | HighestBit if a == 0 => u32::MAX.into(),
        LowestBit => a.trailing_zeros().into(),
        HighestBit => a.ilog2().into(),
    })
}

fn unknown_bits(op: Integer, bits: u8, a: Scalar, b: Scalar) -> u64 {
    let either = a.unknown | b.unknown;
    let (may_be_one, may_be_zero) = (|it: Scalar| it.bits | it.unknown, |it: Scalar| !it.bits | it.unknown);
    match op {
        And => either & may_be_one(a) & may_be_one(b),
        Or => either & may_be_zero(a) & may_be_zero(b),
        Xor => either,
        Multiply if may_be_one(a) == 0 || may_be_one(b) == 0 => 0,
        Add | Subtract | Multiply => u64::MAX << either.trailing_zeros(),
        ShiftLeft | ShiftRight | SignedShiftRight if b.unknown == 0 => {
            compute(op, bits, a.unknown, b.bits).unwrap_or(u64::MAX)
        }
        Equal if (a.bits ^ b.bits) & !either != 0 => 0,
        _ => u64::MAX,
    }
}

#[inline]
pub fn apply(op: Integer, bits: u8, a: Scalar, b: Scalar) -> Scalar {
    let (a, b) = (a.as_integer(bits), b.as_integer(bits));
    let kept = match op {
        Equal | UnsignedLess | SignedLess => 1,
        LowestBit | HighestBit => mask(32),
        _ => mask(bits),
    };
    let Some(value) = compute(op, bits, a.bits, b.bits) else { return Scalar::unsure(kept) };
    let result = Scalar::exact(value & kept);
    if a.unknown | b.unknown == 0 { result } else { result.blurred(unknown_bits(op, bits, a, b) & kept, &[a, b]) }
}
