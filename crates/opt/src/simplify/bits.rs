//! Which bits of an integer may be set, and how large it can be.

use hlslc_interface::Scalar;
use hlslc_ir::{Binary, Function, Math, Op, Packing, Pool, Value};
use rustc_hash::FxHashMap;

use super::Simplifier;
use crate::fold::splat_of;

/// How many operations deep a value is looked into.
const DEPTH: u32 = 3;
/// A choice among constants is followed only if they are below this, and so mean the same in any integer type.
const SMALL: u64 = 1 << 15;

impl Simplifier<'_> {
    /// The largest of the small constants that an integer is chosen from, if it is such a choice.
    pub(super) fn ceiling(&self, value: Value) -> Option<u64> {
        ceiling(&self.out, self.pool, &self.ceilings, value, DEPTH)
    }

    /// Remembers the ceiling of a `Phi` that these exits give their operand `slot` to.
    pub(super) fn note_ceiling(&mut self, phi: Value, exits: &[Value], slot: usize) {
        if self.out.inst(phi).ty.as_scalar().is_some_and(Scalar::is_integer) {
            let mut given = exits.iter().map(|&exit| self.out.args(exit)[slot]);
            if let Some(highest) = given.try_fold(0, |highest, value| Some(self.ceiling(value)?.max(highest))) {
                self.ceilings.insert(phi, highest);
            }
        }
    }
}

fn ceiling(function: &Function, pool: &Pool, phis: &FxHashMap<Value, u64>, value: Value, depth: u32) -> Option<u64> {
    let of = |value| ceiling(function, pool, phis, value, depth.checked_sub(1)?);
    match function.definition(value) {
        None => pool.as_integer(value).map(|integer| integer as u64).filter(|&integer| integer < SMALL),
        Some((Op::Phi, _)) => phis.get(&value).copied(),
        Some((Op::Select, &[_, a, b])) => Some(of(a)?.max(of(b)?)),
        Some((Op::Bitcast, &[from])) if function.inst(value).ty.as_scalar().is_some_and(Scalar::is_integer) => of(from),
        _ => None,
    }
}

/// The most that an integer can be, as an unsigned number.
pub fn highest(function: &Function, pool: &Pool, phis: &FxHashMap<Value, u64>, value: Value) -> u64 {
    ceiling(function, pool, phis, value, DEPTH).unwrap_or_else(|| possible_bits(function, pool, value))
}

pub fn all_ones(scalar: Scalar) -> u64 {
    u64::MAX >> (64 - scalar.bits())
}

/// The bits that may be set in any component.
pub fn possible_bits(function: &Function, pool: &Pool, value: Value) -> u64 {
    within(function, pool, value, DEPTH)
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
