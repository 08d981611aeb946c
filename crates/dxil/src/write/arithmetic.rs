//! Arithmetic, comparisons and conversions, on scalars and on the vectors that are kept whole.

use hlslc_bitcode as llvm;
use hlslc_bitcode::{BinaryOp, CastOp, Predicate};
use hlslc_container::flags::Flag;
use hlslc_interface::Scalar;
use hlslc_ir::{Binary, Compare, Math, Op, Packing, Value};
use smallvec::SmallVec;

use super::function::FunctionWriter;
use super::types::scalar_type;

use crate::operation::Operation;

fn binary_op(op: Binary, scalar: Scalar) -> BinaryOp {
    match (op, scalar.is_unsigned()) {
        (Binary::Add, _) => BinaryOp::Add,
        (Binary::Subtract, _) => BinaryOp::Subtract,
        (Binary::Multiply, _) => BinaryOp::Multiply,
        (Binary::Divide, true) => BinaryOp::UnsignedDivide,
        (Binary::Divide, false) => BinaryOp::SignedDivide,
        (Binary::Remainder, true) => BinaryOp::UnsignedRemainder,
        (Binary::Remainder, false) => BinaryOp::SignedRemainder,
        (Binary::And, _) => BinaryOp::And,
        (Binary::Or, _) => BinaryOp::Or,
        (Binary::Xor, _) => BinaryOp::Xor,
        (Binary::ShiftLeft, _) => BinaryOp::ShiftLeft,
        (Binary::ShiftRight, true) => BinaryOp::LogicalShiftRight,
        (Binary::ShiftRight, false) => BinaryOp::ArithmeticShiftRight,
    }
}

/// The one of three that suits a float, a signed or any other type.
fn by_kind<T>(scalar: Scalar, float: T, signed: T, unsigned: T) -> T {
    match scalar {
        _ if scalar.is_float() => float,
        _ if scalar.is_signed() => signed,
        _ => unsigned,
    }
}

fn predicate(op: Compare, scalar: Scalar) -> Predicate {
    use Predicate::*;
    match op {
        Compare::Equal => by_kind(scalar, OrderedEqual, Equal, Equal),
        Compare::NotEqual => by_kind(scalar, UnorderedNotEqual, NotEqual, NotEqual),
        Compare::Less => by_kind(scalar, OrderedLess, SignedLess, UnsignedLess),
        Compare::LessEqual => by_kind(scalar, OrderedLessEqual, SignedLessEqual, UnsignedLessEqual),
        Compare::Greater => by_kind(scalar, OrderedGreater, SignedGreater, UnsignedGreater),
        Compare::GreaterEqual => by_kind(scalar, OrderedGreaterEqual, SignedGreaterEqual, UnsignedGreaterEqual),
    }
}

/// `None` for the functions that lowering has spelled out.
fn math_operation(function: Math, scalar: Scalar, lanes: u8) -> Option<Operation> {
    use Operation::*;
    Some(match function {
        Math::Abs => FAbs,
        Math::Min => by_kind(scalar, FMin, IMin, UMin),
        Math::Max => by_kind(scalar, FMax, IMax, UMax),
        Math::MultiplyAdd => by_kind(scalar, FMad, IMad, UMad),
        Math::FusedMultiplyAdd => Fma,
        Math::Dot => *[Dot2, Dot3, Dot4].get(usize::from(lanes).checked_sub(2)?)?,
        Math::Saturate => Saturate,
        Math::Floor => RoundDown,
        Math::Ceil => RoundUp,
        Math::Truncate => RoundToZero,
        Math::Round => RoundNearest,
        Math::Fraction => Frc,
        Math::Sqrt => Sqrt,
        Math::InverseSqrt => Rsqrt,
        Math::Exp2 => Exp,
        Math::Log2 => Log,
        Math::Sin => Sin,
        Math::Cos => Cos,
        Math::Tan => Tan,
        Math::Asin => Asin,
        Math::Acos => Acos,
        Math::Atan => Atan,
        Math::Sinh => Hsin,
        Math::Cosh => Hcos,
        Math::Tanh => Htan,
        Math::IsNan => IsNan,
        Math::IsInfinite => IsInf,
        Math::IsFinite => IsFinite,
        Math::IsNormal => IsNormal,
        Math::CountBits => Countbits,
        Math::FirstBitLow => FirstbitLo,
        Math::ReverseBits => Bfrev,
        Math::FirstBitHigh | Math::Pow => return None,
    })
}

/// The function that an operation on scalars computes, and the type that its operands have in the IR.
pub fn math_of(operation: Operation, operand: Scalar) -> Option<(Math, Scalar)> {
    use Math::*;
    let functions = [
        Abs,
        Min,
        Max,
        MultiplyAdd,
        FusedMultiplyAdd,
        Saturate,
        Floor,
        Ceil,
        Truncate,
        Round,
        Fraction,
        Sqrt,
        InverseSqrt,
        Exp2,
        Log2,
        Sin,
        Cos,
        Tan,
        Asin,
        Acos,
        Atan,
        Sinh,
        Cosh,
        Tanh,
        IsNan,
        IsInfinite,
        IsFinite,
        IsNormal,
        CountBits,
        FirstBitLow,
        ReverseBits,
    ];
    let mut forms = functions.into_iter().flat_map(|function| [(function, operand), (function, operand.signed())]);
    forms.find(|&(function, scalar)| math_operation(function, scalar, 1) == Some(operation))
}

/// The width in DXIL, where minimum precision is 16 bits.
fn width(scalar: Scalar) -> u32 {
    if scalar.is_minimum_precision() { 16 } else { scalar.bits() }
}

impl FunctionWriter<'_, '_> {
    /// A float operation without `fast` is precise, which minimum precision may never be.
    fn is_fast(&self, scalar: Scalar) -> bool {
        scalar.is_float() && (!self.precise || scalar.is_minimum_precision())
    }

    pub fn binary(&mut self, value: Value, op: Binary, args: &[Value]) -> llvm::Value {
        let (scalar, ty) = (self.scalar_of(value), self.writer.value_type(self.type_of(value)));
        let (left, right) = (self.operand(args[0]), self.operand(args[1]));
        // The validator refuses a constant zero divisor. Direct3D's answer for one has every bit set.
        if matches!(op, Binary::Divide | Binary::Remainder) && scalar.is_integer() && right == self.writer.llvm.zero(ty)
        {
            return self.in_each_lane(value, u64::MAX);
        }
        // It does not look inside vectors for doubles.
        self.needs.flags.add_if(Flag::DoubleExtensions, op == Binary::Divide && ty == llvm::Type::F64);
        self.body.binary(binary_op(op, scalar), ty, left, right, self.is_fast(scalar))
    }

    pub fn arithmetic(&mut self, value: Value, op: Op, args: &[Value]) -> llvm::Value {
        let (from, to) = (self.scalar_of(args[0]), self.scalar_of(value));
        let (ty, fast) = (self.writer.value_type(self.type_of(value)), self.is_fast(from));
        // The validator does not look inside vectors for doubles.
        let is_scalar = !self.is_long_vector(value);
        let mut operands: SmallVec<[llvm::Value; 8]> = SmallVec::new();
        for &arg in args {
            match usize::from(self.type_of(arg).lanes()) {
                1 => operands.push(self.operand(arg)),
                lanes => operands.extend_from_slice(&self.components(arg)[..lanes]),
            }
        }
        let operation = match op {
            Op::Compare(op) => return self.body.compare_as(ty, predicate(op, from), [operands[0], operands[1]], fast),
            Op::Negate => {
                let zero = self.in_each_lane(value, u64::from(to.is_float()) << (width(to) - 1));
                return self.body.binary(BinaryOp::Subtract, ty, zero, operands[0], fast);
            }
            Op::Not => {
                let ones = self.in_each_lane(value, u64::MAX);
                return self.body.binary(BinaryOp::Xor, ty, operands[0], ones, false);
            }
            Op::Select
                if to.is_integer()
                    && self.type_of(value).as_scalar().is_some()
                    && self.pool.is_zero(args[2])
                    && self.pool.as_bits(args[1]) == Some(1) =>
            {
                return self.body.cast(CastOp::ZeroExtend, operands[0], ty);
            }
            Op::Select => {
                return self.body.select(ty, operands[0], operands[1], operands[2]);
            }
            Op::Convert | Op::Bitcast if scalar_type(from) == scalar_type(to) => return operands[0],
            Op::Convert => {
                let has_double = from == Scalar::F64 || to == Scalar::F64;
                self.needs
                    .flags
                    .add_if(Flag::DoubleExtensions, is_scalar && has_double && from.is_float() != to.is_float());
                return self.body.cast(conversion(from, to), operands[0], ty);
            }
            Op::Bitcast => return self.body.cast(CastOp::Bitcast, operands[0], ty),
            Op::Math(Math::Asin | Math::Acos | Math::Log2) if self.is_infinite(args[0]) => {
                return self.not_a_number(to);
            }
            Op::Math(function) => math_operation(function, from, self.type_of(args[0]).lanes()),
            Op::Packing(Packing::FloatToHalfBits) => Some(Operation::LegacyF32ToF16),
            Op::Packing(Packing::HalfBitsToFloat) => Some(Operation::LegacyF16ToF32),
            Op::Packing(Packing::MakeDouble) => Some(Operation::MakeDouble),
            _ => None,
        };
        let operation = operation.unwrap_or_else(|| panic!("{op:?} was not lowered for DXIL"));
        if is_scalar {
            self.needs.note_operation(self.writer.program, operation, args);
        }
        let overload = match operation {
            Operation::MakeDouble => ty,
            _ if is_scalar => scalar_type(from),
            _ => self.writer.value_type(self.type_of(args[0])),
        };
        self.call(operation, overload, &operands)
    }

    /// A constant with the type of `like`.
    fn in_each_lane(&mut self, like: Value, bits: u64) -> llvm::Value {
        let lane = self.writer.llvm.scalar(scalar_type(self.scalar_of(like)), bits);
        let Some((_, length)) = self.pool.types.as_long_vector(self.type_of(like)) else { return lane };
        let ty = self.writer.value_type(self.type_of(like));
        self.writer.llvm.aggregate(ty, &vec![lane; length as usize])
    }

    /// The validator refuses some functions of an infinite constant.
    pub fn is_infinite(&self, value: Value) -> bool {
        let overflows =
            |number: f64| self.scalar_of(value) == Scalar::MinF16 && half::f16::from_f64(number).is_infinite();
        self.pool.as_float(value).is_some_and(|number| number.is_infinite() || overflows(number))
    }

    pub fn not_a_number(&mut self, scalar: Scalar) -> llvm::Value {
        self.writer.llvm.scalar(scalar_type(scalar), (1 << (width(scalar) - 1)) - 1)
    }
}

fn conversion(from: Scalar, to: Scalar) -> CastOp {
    let narrows = width(to) < width(from);
    match (from.is_float(), to.is_float()) {
        (true, true) if narrows => CastOp::FloatTruncate,
        (true, true) => CastOp::FloatExtend,
        (true, false) if to.is_signed() => CastOp::FloatToSigned,
        (true, false) => CastOp::FloatToUnsigned,
        (false, true) if from.is_signed() => CastOp::SignedToFloat,
        (false, true) => CastOp::UnsignedToFloat,
        (false, false) if narrows => CastOp::Truncate,
        (false, false) if from.is_signed() => CastOp::SignExtend,
        (false, false) => CastOp::ZeroExtend,
    }
}
