//! SPIR-V's core arithmetic, on scalars, vectors and matrices.

use anyhow::Result;
use spirv::Op as Code;

use super::Shader;
use super::function::Operation;
use super::module::{Id, Kind};
use crate::builder::Builder;
use crate::formulas::{Axis, Grain};
use crate::program::ordering::{EQUAL, GREATER, LESS, UNORDERED};
use crate::program::{Float, Integer, Op, Register, Sign};
use crate::scalar::Type;

fn integer_operation(code: Code) -> Option<Integer> {
    Some(match code {
        Code::IAdd => Integer::Add,
        Code::ISub => Integer::Subtract,
        Code::IMul => Integer::Multiply,
        Code::UDiv => Integer::UnsignedDivide,
        Code::SDiv => Integer::SignedDivide,
        Code::UMod => Integer::UnsignedRemainder,
        Code::SRem => Integer::SignedRemainder,
        Code::SMod => Integer::SignedModulo,
        Code::ShiftLeftLogical => Integer::ShiftLeft,
        Code::ShiftRightLogical => Integer::ShiftRight,
        Code::ShiftRightArithmetic => Integer::SignedShiftRight,
        Code::BitwiseAnd | Code::LogicalAnd => Integer::And,
        Code::BitwiseOr | Code::LogicalOr => Integer::Or,
        Code::BitwiseXor | Code::LogicalNotEqual => Integer::Xor,
        Code::IEqual | Code::LogicalEqual => Integer::Equal,
        Code::ULessThan => Integer::UnsignedLess,
        Code::SLessThan => Integer::SignedLess,
        Code::BitCount => Integer::CountBits,
        Code::BitReverse => Integer::ReverseBits,
        _ => return None,
    })
}

fn float_comparison(code: Code) -> Option<u8> {
    let orderings = [EQUAL, LESS | GREATER, LESS, GREATER, LESS | EQUAL, GREATER | EQUAL];
    // Each ordered comparison is followed by its unordered one.
    let index = (code as usize).checked_sub(Code::FOrdEqual as usize)?;
    Some(orderings.get(index / 2)? | if index % 2 == 1 { UNORDERED } else { 0 })
}

/// One lane of an operation whose operands are of type `ty` and whose result is of type `to`.
fn lane(b: &Builder, code: Code, ty: Type, to: Type, x: &[Register]) -> Option<Register> {
    if let Some(op) = integer_operation(code) {
        return Some(b.emit(Op::Integer(op), ty, x));
    }
    if let Some(accepted) = float_comparison(code) {
        return Some(b.compare(accepted, ty, x[0], x[1]));
    }
    let width = |grain| {
        let [x, y] = [Axis::X, Axis::Y].map(|axis| b.float(Float::Abs, ty, &[b.derivative(ty, x[0], axis, grain)]));
        b.add(ty, x, y)
    };
    Some(match code {
        Code::FAdd => b.add(ty, x[0], x[1]),
        Code::FSub => b.subtract(ty, x[0], x[1]),
        Code::FMul | Code::VectorTimesScalar | Code::MatrixTimesScalar => b.multiply(ty, x[0], x[1]),
        Code::FDiv => b.divide(ty, x[0], x[1]),
        Code::FRem => b.float(Float::Remainder, ty, x),
        Code::FMod => {
            b.subtract(ty, x[0], b.multiply(ty, x[1], b.float(Float::Floor, ty, &[b.divide(ty, x[0], x[1])])))
        }
        Code::FNegate => b.float(Float::Negate, ty, x),
        Code::SNegate => b.integer(Integer::Subtract, ty, b.int(0), x[0]),
        Code::Not | Code::LogicalNot => b.integer_by(Integer::Xor, ty, x[0], u64::MAX),
        Code::INotEqual => b.not(b.integer(Integer::Equal, ty, x[0], x[1])),
        Code::UGreaterThan => b.integer(Integer::UnsignedLess, ty, x[1], x[0]),
        Code::SGreaterThan => b.integer(Integer::SignedLess, ty, x[1], x[0]),
        Code::UGreaterThanEqual => b.not(b.integer(Integer::UnsignedLess, ty, x[0], x[1])),
        Code::SGreaterThanEqual => b.not(b.integer(Integer::SignedLess, ty, x[0], x[1])),
        Code::ULessThanEqual => b.not(b.integer(Integer::UnsignedLess, ty, x[1], x[0])),
        Code::SLessThanEqual => b.not(b.integer(Integer::SignedLess, ty, x[1], x[0])),
        Code::IsNan => b.is_nan(ty, x[0]),
        Code::IsInf => b.magnitude_is(EQUAL, ty, x[0], f64::INFINITY),
        Code::ConvertFToS | Code::ConvertSToF | Code::SConvert | Code::FConvert => {
            b.convert(x[0], ty, to, Sign::Signed)
        }
        Code::ConvertFToU | Code::ConvertUToF | Code::UConvert | Code::ConvertUToPtr | Code::ConvertPtrToU => {
            b.convert(x[0], ty, to, Sign::Unsigned)
        }
        Code::QuantizeToF16 => b.convert(b.emit(Op::PackHalf, ty, x), Type::HALF, ty, Sign::Signed),
        Code::BitFieldInsert => b.insert_field(ty, x[0], x[1], x[2], x[3]),
        Code::BitFieldSExtract => b.extract_field(ty, x[0], x[1], x[2], Sign::Signed),
        Code::BitFieldUExtract => b.extract_field(ty, x[0], x[1], x[2], Sign::Unsigned),
        Code::DPdx | Code::DPdxCoarse => b.derivative(ty, x[0], Axis::X, Grain::Coarse),
        Code::DPdy | Code::DPdyCoarse => b.derivative(ty, x[0], Axis::Y, Grain::Coarse),
        Code::DPdxFine => b.derivative(ty, x[0], Axis::X, Grain::Fine),
        Code::DPdyFine => b.derivative(ty, x[0], Axis::Y, Grain::Fine),
        Code::Fwidth | Code::FwidthCoarse => width(Grain::Coarse),
        Code::FwidthFine => width(Grain::Fine),
        _ => return None,
    })
}

/// Applies a function to each lane of some values, of which a scalar stands for every lane.
pub fn lanewise(values: &[Vec<Register>], apply: impl Fn(&[Register]) -> Option<Register>) -> Option<Vec<Register>> {
    let operands =
        |lane: usize| values.iter().map(|value| value.get(lane).or(value.first()).copied()).collect::<Option<Vec<_>>>();
    (0..values.iter().map(Vec::len).max()?).map(|lane| apply(&operands(lane)?)).collect()
}

pub fn transpose(columns: &[Vec<Register>]) -> Vec<Vec<Register>> {
    (0..columns[0].len()).map(|row| columns.iter().map(|column| column[row]).collect()).collect()
}

impl Shader<'_> {
    /// A vector is one column.
    pub(super) fn columns(&mut self, id: Id) -> Result<Vec<Vec<Register>>> {
        let value = self.value(id)?;
        let count = if let &Kind::Matrix(_, count) = self.module.kind(value.ty)? { count as usize } else { 1 };
        Ok(value.registers.chunks(value.registers.len() / count).map(<[_]>::to_vec).collect())
    }

    pub(super) fn arithmetic(&mut self, operation: &Operation) -> Result<Option<Vec<Register>>> {
        let (b, x, code, to) = (self.b, operation.operands, operation.code, operation.ty());
        let product = |rows: &[Vec<Register>], columns: &[Vec<Register>]| {
            columns.iter().flat_map(|column| rows.iter().map(|row| b.dot(to, row, column))).collect()
        };
        Ok(Some(match code {
            Code::Bitcast => b.regroup(&self.get(x[0])?, self.scalar_type(x[0])?.bits(), to.bits()),
            Code::Dot | Code::VectorTimesMatrix => product(&self.columns(x[0])?, &self.columns(x[1])?),
            Code::MatrixTimesVector | Code::MatrixTimesMatrix => {
                product(&transpose(&self.columns(x[0])?), &self.columns(x[1])?)
            }
            Code::OuterProduct => product(&transpose(&self.columns(x[0])?), &transpose(&self.columns(x[1])?)),
            Code::Transpose => transpose(&self.columns(x[0])?).concat(),
            Code::Any | Code::All => {
                let op = if code == Code::Any { Integer::Or } else { Integer::And };
                self.get(x[0])?.into_iter().reduce(|x, y| b.integer(op, to, x, y)).into_iter().collect()
            }
            Code::SDot | Code::UDot => {
                let sign = if code == Code::SDot { Sign::Signed } else { Sign::Unsigned };
                let mut widened = |id| -> Result<Vec<_>> {
                    let (ty, values) = (self.scalar_type(id)?, self.get(id)?);
                    Ok(match values[..] {
                        [packed] => b.bytes_of(packed, to, sign),
                        _ => values.into_iter().map(|value| b.convert(value, ty, to, sign)).collect(),
                    })
                };
                vec![b.dot(to, &widened(x[0])?, &widened(x[1])?)]
            }
            Code::IAddCarry => {
                let pairs = self.get(x[0])?.into_iter().zip(self.get(x[1])?);
                let sums = pairs.map(|(x, y)| (b.integer(Integer::Add, to, x, y), x));
                let (sums, carries): (Vec<_>, Vec<_>) =
                    sums.map(|(sum, x)| (sum, b.integer(Integer::UnsignedLess, to, sum, x))).unzip();
                [sums, carries].concat()
            }
            // The operations in this range have nothing but values for operands.
            _ if (Code::ConvertFToU as u32..=Code::FwidthCoarse as u32).contains(&(code as u32)) => {
                let (ty, values) =
                    (self.scalar_type(x[0])?, x.iter().map(|&id| self.get(id)).collect::<Result<Vec<_>>>()?);
                return Ok(lanewise(&values, |x| lane(b, code, ty, to, x)));
            }
            _ => return Ok(None),
        }))
    }
}
