//! DXIL's operations on numbers, within a thread and across a wave.

use anyhow::{Context, Result};

use super::function::{Call, Function};
use super::opcode::*;
use crate::formulas::{Axis, Grain};
use crate::program::{Combine, Float, Integer, Op, Register, Sign, Wave, ordering, system};
use crate::scalar::Type;

fn float_function(opcode: u64) -> Option<Float> {
    Some(match opcode {
        ABS => Float::Abs,
        COS => Float::Cos,
        SIN => Float::Sin,
        TAN => Float::Tan,
        ACOS => Float::Acos,
        ASIN => Float::Asin,
        ATAN => Float::Atan,
        COSH => Float::Cosh,
        SINH => Float::Sinh,
        TANH => Float::Tanh,
        EXP => Float::Exp2,
        FRACTION => Float::Fraction,
        LOG => Float::Log2,
        SQRT => Float::Sqrt,
        INVERSE_SQRT => Float::InverseSqrt,
        ROUND => Float::Round,
        FLOOR => Float::Floor,
        CEILING => Float::Ceiling,
        TRUNCATE => Float::Truncate,
        MAX => Float::Max,
        MIN => Float::Min,
        FMA => Float::FusedMultiplyAdd,
        _ => return None,
    })
}

fn integer_function(opcode: u64) -> Option<Integer> {
    Some(match opcode {
        REVERSE_BITS => Integer::ReverseBits,
        COUNT_BITS => Integer::CountBits,
        LOWEST_BIT => Integer::LowestBit,
        SIGNED_MAX => Integer::SignedMax,
        SIGNED_MIN => Integer::SignedMin,
        UNSIGNED_MAX => Integer::UnsignedMax,
        UNSIGNED_MIN => Integer::UnsignedMin,
        _ => return None,
    })
}

/// The sum, product, least or greatest, by DXIL's number for it and for the sign.
fn reduction(ty: Type, kind: u64, is_unsigned: u64) -> Option<Combine> {
    let integers = [
        [Integer::Add, Integer::Multiply, Integer::SignedMin, Integer::SignedMax],
        [Integer::Add, Integer::Multiply, Integer::UnsignedMin, Integer::UnsignedMax],
    ];
    Some(match ty {
        Type::Float(_) => Combine::Float(*[Float::Add, Float::Multiply, Float::Min, Float::Max].get(kind as usize)?),
        Type::Int(_) => Combine::Integer(*integers.get(is_unsigned as usize)?.get(kind as usize)?),
    })
}

fn bit_operation(kind: u64) -> Option<Integer> {
    [Integer::And, Integer::Or, Integer::Xor].get(kind as usize).copied()
}

impl Function<'_, '_> {
    pub(super) fn arithmetic(&mut self, call: &Call) -> Result<Option<Vec<Register>>> {
        let (b, x, Some(&ty)) = (self.b, &call.arguments[..], call.types.first()) else { return Ok(None) };
        if let Some(op) = float_function(call.opcode) {
            return Ok(Some(vec![b.float(op, ty, x)]));
        }
        if let Some(op) = integer_function(call.opcode) {
            return Ok(Some(vec![b.emit(Op::Integer(op), ty, x)]));
        }
        let from_the_top = |bit| {
            let counted = b.integer(Integer::Subtract, Type::WORD, b.int(u64::from(ty.bits()) - 1), bit);
            b.select(b.integer_by(Integer::SignedLess, Type::WORD, bit, 0), bit, counted)
        };
        Ok(Some(vec![match call.opcode {
            SATURATE => b.clamp(ty, x[0], 0.0, 1.0),
            IS_NAN => b.is_nan(ty, x[0]),
            IS_INFINITE => b.magnitude_is(ordering::EQUAL, ty, x[0], f64::INFINITY),
            IS_FINITE => b.magnitude_is(ordering::LESS, ty, x[0], f64::INFINITY),
            IS_NORMAL => {
                let least = if ty == Type::HALF { half::f16::MIN_POSITIVE.to_f64() } else { f32::MIN_POSITIVE.into() };
                let is_large = b.magnitude_is(ordering::GREATER | ordering::EQUAL, ty, x[0], least);
                b.integer(Integer::And, Type::BOOL, is_large, b.magnitude_is(ordering::LESS, ty, x[0], f64::INFINITY))
            }
            HIGHEST_BIT => from_the_top(b.integer_by(Integer::HighestBit, ty, x[0], 0)),
            HIGHEST_SIGNED_BIT => from_the_top(b.highest_signed_bit(ty, x[0])),
            ADD_WITH_CARRY => {
                let sum = b.integer(Integer::Add, ty, x[0], x[1]);
                return Ok(Some(vec![sum, b.integer(Integer::UnsignedLess, ty, sum, x[0])]));
            }
            MAD => b.add(ty, b.multiply(ty, x[0], x[1]), x[2]),
            SIGNED_MAD | UNSIGNED_MAD => {
                b.integer(Integer::Add, ty, b.integer(Integer::Multiply, ty, x[0], x[1]), x[2])
            }
            SUM_OF_DIFFERENCES => {
                let [references, sources] = [x[0], x[1]].map(|word| b.bytes_of(word, ty, Sign::Unsigned));
                references.into_iter().zip(sources).fold(x[2], |sum, (reference, source)| {
                    let [low, high] =
                        [Integer::UnsignedMin, Integer::UnsignedMax].map(|op| b.integer(op, ty, reference, source));
                    let more = b.integer(Integer::Add, ty, sum, b.integer(Integer::Subtract, ty, high, low));
                    b.select(b.integer_by(Integer::Equal, ty, reference, 0), sum, more)
                })
            }
            DOT2 | DOT3 | DOT4 => b.dot(ty, &x[..x.len() / 2], &x[x.len() / 2..]),
            DOT2_ADD_HALF => {
                let wide: Vec<_> = x[1..].iter().map(|&half| b.convert(half, Type::HALF, ty, Sign::Signed)).collect();
                b.add(ty, x[0], b.dot(ty, &wide[..2], &wide[2..]))
            }
            DOT4_ADD_SIGNED | DOT4_ADD_UNSIGNED => {
                let sign = if call.opcode == DOT4_ADD_SIGNED { Sign::Signed } else { Sign::Unsigned };
                b.integer(Integer::Add, ty, x[0], b.dot(ty, &b.bytes_of(x[1], ty, sign), &b.bytes_of(x[2], ty, sign)))
            }
            MAKE_DOUBLE => return Ok(Some(b.regroup(x, 32, 64))),
            SPLIT_DOUBLE => return Ok(Some(b.regroup(x, 64, 32))),
            FIRST_BITCAST..=LAST_BITCAST => x[0],
            PACK_HALF => b.emit(Op::PackHalf, ty, x),
            UNPACK_HALF => b.convert(x[0], Type::HALF, Type::FLOAT, Sign::Signed),
            UNPACK_BYTES => {
                let sign = if self.constant_argument(call, 0)? == 0 { Sign::Unsigned } else { Sign::Signed };
                return Ok(Some(b.bytes_of(x[1], call.ty(), sign)));
            }
            PACK_BYTES => {
                let (ty, mode) = (call.types[1], self.constant_argument(call, 0)?);
                let clamp = |value, low: i64, high| {
                    b.integer_by(Integer::SignedMin, ty, b.integer_by(Integer::SignedMax, ty, value, low as u64), high)
                };
                let fit = |&value| match mode {
                    1 => clamp(value, 0, 255),
                    2 => clamp(value, -128, 127),
                    _ => value,
                };
                return Ok(Some(b.regroup(&Vec::from_iter(x[1..].iter().map(fit)), 8, 32)));
            }
            _ => return Ok(None),
        }]))
    }

    pub(super) fn wave(&mut self, call: &Call) -> Result<Option<Vec<Register>>> {
        let (b, x, ty) = (self.b, &call.arguments[..], call.types.first().copied().unwrap_or(Type::WORD));
        let constant = |index| self.constant_argument(call, index);
        let reduce = |op: Option<Combine>, ty, lanes| {
            op.map(|op| b.wave(Wave::Reduce(op), ty, &[x[0], lanes])).context("a wave operation is not known")
        };
        let count = |lanes| reduce(Some(Combine::Integer(Integer::Add)), Type::WORD, lanes);
        let lower_partition = || b.integer(Integer::And, Type::WORD, x[1], b.lower_lanes());
        Ok(Some(vec![match call.opcode {
            COARSE_X => b.derivative(ty, x[0], Axis::X, Grain::Coarse),
            COARSE_Y => b.derivative(ty, x[0], Axis::Y, Grain::Coarse),
            FINE_X => b.derivative(ty, x[0], Axis::X, Grain::Fine),
            FINE_Y => b.derivative(ty, x[0], Axis::Y, Grain::Fine),
            IS_FIRST_LANE => b.is_first_lane(),
            LANE_INDEX => system::LANE,
            LANE_COUNT => system::WAVE_SIZE,
            IS_HELPER_LANE => b.copy(&[system::IS_HELPER])[0],
            ANY => b.reduce(Integer::Or, ty, x[0]),
            ALL => b.reduce(Integer::And, ty, x[0]),
            ALL_EQUAL => b.all_equal(ty, x[0]),
            BALLOT => return Ok(Some(b.lane_mask(b.wave(Wave::Ballot, ty, x)))),
            MATCH => return Ok(Some(b.lane_mask(b.wave(Wave::Match, ty, x)))),
            READ_LANE => b.wave(Wave::ReadLane, ty, x),
            READ_FIRST => b.wave(Wave::ReadFirst, ty, x),
            READ_QUAD => b.wave(Wave::ReadQuad, ty, x),
            READ_ACROSS => b.read_across(ty, x[0], constant(1)? + 1),
            QUAD_VOTE => b.quad_vote(if constant(1)? == 0 { Integer::Or } else { Integer::And }, x[0]),
            REDUCE => reduce(reduction(ty, constant(1)?, constant(2)?), ty, b.all_lanes())?,
            REDUCE_BITS => reduce(bit_operation(constant(1)?).map(Combine::Integer), ty, b.all_lanes())?,
            PREFIX => reduce(reduction(ty, constant(1)?, constant(2)?), ty, b.lower_lanes())?,
            COUNT_LANES => count(b.all_lanes())?,
            COUNT_LOWER_LANES => count(b.lower_lanes())?,
            MULTI_PREFIX_COUNT => count(lower_partition())?,
            MULTI_PREFIX => {
                let op = match constant(5)? {
                    0 => reduction(ty, 0, 0),
                    4 => reduction(ty, 1, 0),
                    kind => bit_operation(kind - 1).map(Combine::Integer),
                };
                reduce(op, ty, lower_partition())?
            }
            _ => return Ok(None),
        }]))
    }
}
