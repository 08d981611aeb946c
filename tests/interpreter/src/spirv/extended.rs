//! SPIR-V's extended instruction sets, by the formulas that define them.

use anyhow::{Context, Result, bail};
use spirv::GlslStd450Op::{self, *};

use super::Shader;
use super::arithmetic::lanewise;
use super::function::Operation;
use crate::builder::Builder;
use crate::program::ordering::{EQUAL, GREATER, LESS};
use crate::program::{CELL, Float, Integer, Op, Register, Sign};
use crate::scalar::{Type, mask};

fn float_function(op: GlslStd450Op) -> Option<Float> {
    Some(match op {
        Round | RoundEven => Float::Round,
        Trunc => Float::Truncate,
        FAbs => Float::Abs,
        Floor => Float::Floor,
        Ceil => Float::Ceiling,
        Fract => Float::Fraction,
        Sin => Float::Sin,
        Cos => Float::Cos,
        Tan => Float::Tan,
        Asin => Float::Asin,
        Acos => Float::Acos,
        Atan => Float::Atan,
        Sinh => Float::Sinh,
        Cosh => Float::Cosh,
        Tanh => Float::Tanh,
        Atan2 => Float::Atan2,
        Pow => Float::Power,
        Exp => Float::Exp,
        Log => Float::Log,
        Exp2 => Float::Exp2,
        Log2 => Float::Log2,
        Sqrt => Float::Sqrt,
        InverseSqrt => Float::InverseSqrt,
        FMin | NMin => Float::Min,
        FMax | NMax => Float::Max,
        Fma => Float::FusedMultiplyAdd,
        _ => return None,
    })
}

fn lane(b: &Builder, op: GlslStd450Op, ty: Type, x: &[Register]) -> Option<Register> {
    if let Some(op) = float_function(op) {
        return Some(b.float(op, ty, x));
    }
    let number = |value| b.number(ty, value);
    let integer = |op, left, right| b.integer(op, ty, left, right);
    Some(match op {
        SMin => integer(Integer::SignedMin, x[0], x[1]),
        SMax => integer(Integer::SignedMax, x[0], x[1]),
        UMin => integer(Integer::UnsignedMin, x[0], x[1]),
        UMax => integer(Integer::UnsignedMax, x[0], x[1]),
        SClamp => integer(Integer::SignedMin, integer(Integer::SignedMax, x[0], x[1]), x[2]),
        UClamp => integer(Integer::UnsignedMin, integer(Integer::UnsignedMax, x[0], x[1]), x[2]),
        SAbs => integer(Integer::SignedMax, x[0], integer(Integer::Subtract, b.int(0), x[0])),
        SSign => integer(Integer::SignedMin, integer(Integer::SignedMax, x[0], b.int(u64::MAX)), b.int(1)),
        FindILsb => b.emit(Op::Integer(Integer::LowestBit), ty, x),
        FindUMsb => b.emit(Op::Integer(Integer::HighestBit), ty, x),
        FindSMsb => b.highest_signed_bit(ty, x[0]),
        FClamp | NClamp => b.float(Float::Min, ty, &[b.float(Float::Max, ty, &x[..2]), x[2]]),
        FSign => {
            let unless_positive = b.select(b.compare(LESS, ty, x[0], number(0.0)), number(-1.0), number(0.0));
            b.select(b.compare(GREATER, ty, x[0], number(0.0)), number(1.0), unless_positive)
        }
        Radians => b.multiply(ty, x[0], number(1f64.to_radians())),
        Degrees => b.multiply(ty, x[0], number(1f64.to_degrees())),
        FMix => b.add(ty, x[0], b.multiply(ty, b.subtract(ty, x[1], x[0]), x[2])),
        Step => b.select(b.compare(LESS, ty, x[1], x[0]), number(0.0), number(1.0)),
        SmoothStep => {
            let t = b.clamp(ty, b.divide(ty, b.subtract(ty, x[2], x[0]), b.subtract(ty, x[1], x[0])), 0.0, 1.0);
            b.multiply(ty, b.multiply(ty, t, t), b.subtract(ty, number(3.0), b.multiply(ty, number(2.0), t)))
        }
        Ldexp => b.multiply(ty, x[0], b.float(Float::Exp2, ty, &[b.convert(x[1], Type::WORD, ty, Sign::Signed)])),
        _ => return None,
    })
}

fn determinant(b: &Builder, ty: Type, columns: &[Vec<Register>]) -> Register {
    let [first, rest @ ..] = columns else { return b.number(ty, 1.0) };
    first.iter().enumerate().fold(b.number(ty, 0.0), |sum, (row, &element)| {
        let minor: Vec<_> = rest.iter().map(|column| [&column[..row], &column[row + 1..]].concat()).collect();
        let term = b.multiply(ty, element, determinant(b, ty, &minor));
        if row % 2 == 0 { b.add(ty, sum, term) } else { b.subtract(ty, sum, term) }
    })
}

/// The significand, from a half to one, and the exponent. Subnormal numbers may be flushed, and are.
fn split_exponent(b: &Builder, ty: Type, value: Register) -> [Register; 2] {
    let fraction_bits: u8 = match ty.bits() {
        16 => 10,
        32 => 23,
        _ => 52,
    };
    let exponent_bits = ty.bits() - 1 - fraction_bits;
    let (offset, count, of_a_half) =
        (b.int(fraction_bits.into()), b.int(exponent_bits.into()), mask(exponent_bits - 1) - 1);
    let biased = b.extract_field(ty, value, offset, count, Sign::Unsigned);
    let is_zero = b.integer_by(Integer::Equal, ty, biased, 0);
    let significand = b.insert_field(ty, value, b.int(of_a_half), offset, count);
    [significand, b.integer_by(Integer::Subtract, Type::WORD, biased, of_a_half)]
        .map(|it| b.select(is_zero, b.int(0), it))
}

fn on_vectors(b: &Builder, op: GlslStd450Op, ty: Type, x: &[Vec<Register>]) -> Option<Vec<Register>> {
    let number = |value| b.number(ty, value);
    let length = |vector: &[Register]| b.float(Float::Sqrt, ty, &[b.dot(ty, vector, vector)]);
    let scaled = |vector: &[Register], factor| Vec::from_iter(vector.iter().map(|&it| b.multiply(ty, it, factor)));
    let minus = |left: &[Register], right: &[Register]| {
        Vec::from_iter(left.iter().zip(right).map(|(&x, &y)| b.subtract(ty, x, y)))
    };
    Some(match op {
        Length => vec![length(&x[0])],
        Distance => vec![length(&minus(&x[0], &x[1]))],
        Normalize => scaled(&x[0], b.divide(ty, number(1.0), length(&x[0]))),
        Cross => {
            let term = |i: usize, j: usize| b.multiply(ty, x[0][i % 3], x[1][j % 3]);
            (0..3).map(|i| b.subtract(ty, term(i + 1, i + 2), term(i + 2, i + 1))).collect()
        }
        FaceForward => scaled(
            &x[0],
            b.select(b.compare(LESS, ty, b.dot(ty, &x[2], &x[1]), number(0.0)), number(1.0), number(-1.0)),
        ),
        Reflect => minus(&x[0], &scaled(&x[1], b.multiply(ty, number(2.0), b.dot(ty, &x[1], &x[0])))),
        Refract => {
            let (eta, cosine) = (x[2][0], b.dot(ty, &x[1], &x[0]));
            let one_less = |value| b.subtract(ty, number(1.0), value);
            let k = one_less(b.multiply(ty, b.multiply(ty, eta, eta), one_less(b.multiply(ty, cosine, cosine))));
            let factor = b.add(ty, b.multiply(ty, eta, cosine), b.float(Float::Sqrt, ty, &[k]));
            let passes = b.compare(GREATER | EQUAL, ty, k, number(0.0));
            minus(&scaled(&x[0], eta), &scaled(&x[1], factor))
                .into_iter()
                .map(|it| b.select(passes, it, number(0.0)))
                .collect()
        }
        ModfStruct => {
            let whole: Vec<_> = x[0].iter().map(|&it| b.float(Float::Truncate, ty, &[it])).collect();
            [minus(&x[0], &whole), whole].concat()
        }
        FrexpStruct => {
            let parts: Vec<_> = x[0].iter().map(|&it| split_exponent(b, ty, it)).collect();
            (0..2).flat_map(|which| parts.iter().map(move |part| part[which])).collect()
        }
        // The half stays as it is beside a zero, and so keeps its error.
        PackHalf2x16 if b.known(x[0][1]) == Some(0) => vec![b.emit(Op::PackHalf, ty, &x[0][..1])],
        PackHalf2x16 => b.regroup(&Vec::from_iter(x[0].iter().map(|&it| b.emit(Op::PackHalf, ty, &[it]))), 16, 32),
        UnpackHalf2x16 => {
            let high = b.integer_by(Integer::ShiftRight, ty, x[0][0], 16);
            [x[0][0], high].map(|half| b.convert(half, Type::HALF, Type::FLOAT, Sign::Signed)).into()
        }
        PackDouble2x32 => b.regroup(&x[0], 32, 64),
        UnpackDouble2x32 => b.regroup(&x[0], 64, 32),
        _ => return lanewise(x, |x| lane(b, op, ty, x)),
    })
}

impl Shader<'_> {
    pub(super) fn extended(&mut self, operation: &Operation) -> Result<Vec<Register>> {
        let (b, &[set, number, ref x @ ..]) = (self.b, operation.operands) else {
            bail!("an instruction is cut short")
        };
        let op = match self.module.texts.get(&set).map_or("", String::as_str) {
            "GLSL.std.450" => GlslStd450Op::from_u32(number).context("an instruction of GLSL.std.450 is not known")?,
            "NonSemantic.DebugPrintf" => {
                let format = self.module.texts.get(&x[0]).cloned().unwrap_or_default();
                b.event(&format!("printf {format:?}"), &self.typed(&x[1..])?);
                return Ok(Vec::new());
            }
            name if name.starts_with("NonSemantic.") || name.contains("DebugInfo") => return Ok(Vec::new()),
            name => bail!("{name} is not supported"),
        };
        let (ty, values) = (self.scalar_type(x[0])?, x.iter().map(|&id| self.get(id)).collect::<Result<Vec<_>>>()?);
        Ok(match op {
            Determinant => vec![determinant(b, ty, &self.columns(x[0])?)],
            InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset => {
                let path = [vec![b.int(number.into())], values[1..].concat()].concat();
                let region =
                    |cell| path.iter().fold(b.offset(values[0][0], cell * CELL), |at, &step| b.child(at, step));
                (0..).zip(&operation.types).map(|(cell, &ty)| b.load(ty, region(cell), 0)).collect()
            }
            _ => on_vectors(b, op, ty, &values).with_context(|| format!("GLSL.std.450's {op:?} is not supported"))?,
        })
    }
}
