//! Which bits of an integer may or must be set, and how large it can be.

use hlslc_interface::Scalar;
use hlslc_ir::{Binary, Function, Math, Op, Packing, Pool, Value};
use rustc_hash::FxHashMap;

use super::Simplifier;
use crate::fold::splat_of;

/// How many operations deep a value is looked into.
const DEPTH: u32 = 3;
const COMPARISON_DEPTH: u32 = 16;
const MOST_STEPS: usize = 48;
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
    Search { function, pool, steps: usize::MAX }.bits(value, DEPTH).possible
}

/// Looks deeper than [`possible_bits`], since a comparison that is settled can remove a branch.
pub fn known_bits(function: &Function, pool: &Pool, value: Value) -> Bits {
    Search { function, pool, steps: MOST_STEPS }.bits(value, COMPARISON_DEPTH)
}

/// What holds for every component of an integer.
#[derive(Clone, Copy)]
pub struct Bits {
    /// Those that are set, and those that may be. So it lies between the two.
    pub certain: u64,
    pub possible: u64,
}

impl Bits {
    const UNKNOWN: Bits = Bits::at_most(u64::MAX);

    const fn at_most(possible: u64) -> Bits {
        Bits { certain: 0, possible }
    }

    fn map(self, change: impl Fn(u64) -> u64) -> Bits {
        Bits { certain: change(self.certain), possible: change(self.possible) }
    }

    /// A bit of the sum is known if both operands' are, and the least and the greatest sum carry alike into it.
    fn plus(self, other: Bits) -> Bits {
        let (least, most) = (self.certain.wrapping_add(other.certain), self.possible.wrapping_add(other.possible));
        let unknown = (self.certain ^ self.possible) | (other.certain ^ other.possible) | (least ^ most);
        Bits { certain: least & !unknown, possible: least | unknown }
    }
}

struct Search<'a> {
    function: &'a Function,
    pool: &'a Pool,
    /// How many more instructions it may look at.
    steps: usize,
}

impl Search<'_> {
    fn bits(&mut self, value: Value, depth: u32) -> Bits {
        let Some((scalar, _)) = self.function.type_of(self.pool, value).as_vector() else { return Bits::UNKNOWN };
        let known = match self.function.definition(value) {
            None => self.constant(value).map(|bits| Bits { certain: bits, possible: bits }),
            Some((op, args)) if depth > 0 && self.steps > 0 && !scalar.is_minimum_precision() => {
                self.steps -= 1;
                self.result(op, scalar, args, depth - 1)
            }
            _ => None,
        };
        known.unwrap_or(Bits::UNKNOWN).map(|bits| bits & all_ones(scalar))
    }

    fn constant(&self, value: Value) -> Option<u64> {
        self.pool.as_bits(splat_of(self.pool, value)?)
    }

    fn result(&mut self, op: Op, scalar: Scalar, args: &[Value], depth: u32) -> Option<Bits> {
        let right = args.get(1).filter(|arg| arg.is_constant()).and_then(|&arg| self.constant(arg));
        let count = right.filter(|&count| count < scalar.bits().into());
        let positive = |scalar: Scalar, bits: Bits| {
            (scalar.is_unsigned() || bits.possible >> (scalar.bits() - 1) == 0).then_some(bits)
        };
        let up_to = |bits: u64| Bits::at_most(u64::MAX.checked_shr(bits.leading_zeros()).unwrap_or(0));
        let (function, pool) = (self.function, self.pool);
        let from = || {
            let (from, _) = function.type_of(pool, args[0]).as_vector()?;
            (from.is_integer() && !from.is_minimum_precision()).then_some(from)
        };
        let mut of = |index: usize| self.bits(args[index], depth);
        Some(match op {
            Op::Binary(binary @ (Binary::And | Binary::Or | Binary::Xor)) => match (binary, of(0), of(1)) {
                (Binary::And, a, b) => Bits { certain: a.certain & b.certain, possible: a.possible & b.possible },
                (Binary::Or, a, b) => Bits { certain: a.certain | b.certain, possible: a.possible | b.possible },
                (_, a, b) => Bits::at_most(a.possible | b.possible),
            },
            Op::Binary(Binary::Add) if scalar.is_integer() => of(0).plus(of(1)),
            Op::Binary(Binary::Multiply) if scalar.is_integer() => {
                let count = right.filter(|factor| factor.is_power_of_two())?.ilog2();
                of(0).map(|bits| bits << count)
            }
            Op::Binary(Binary::ShiftLeft) => count.map(|count| of(0).map(|bits| bits << count))?,
            Op::Binary(Binary::ShiftRight) => {
                count.and_then(|count| Some(positive(scalar, of(0))?.map(|bits| bits >> count)))?
            }
            Op::Binary(Binary::Remainder) if scalar.is_unsigned() => up_to(right?.wrapping_sub(1)),
            Op::Math(Math::Min) if scalar.is_unsigned() => up_to(of(0).possible.min(of(1).possible)),
            Op::Select => {
                let (a, b) = (of(1), of(2));
                Bits { certain: a.certain & b.certain, possible: a.possible | b.possible }
            }
            Op::Bitcast => from().map(|_| of(0))?,
            Op::Convert if scalar.is_integer() => positive(from()?, of(0))?,
            Op::Packing(Packing::FloatToHalfBits) => Bits::at_most(0xffff),
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sum_keeps_to_its_known_bits() {
        let all =
            || (0..16).flat_map(|possible| (0..16).map(move |certain| Bits { certain: certain & possible, possible }));
        let values =
            |bits: Bits| (0..16).filter(move |value| value & !bits.possible == 0 && bits.certain & !value == 0);
        for (a, b) in all().flat_map(|a| all().map(move |b| (a, b))) {
            let sums = || values(a).flat_map(|x| values(b).map(move |y| x + y));
            let (certain, possible) =
                sums().fold((u64::MAX, 0), |(certain, possible), sum| (certain & sum, possible | sum));
            assert_eq!((a.plus(b).certain, a.plus(b).possible), (certain, possible));
        }
    }
}
