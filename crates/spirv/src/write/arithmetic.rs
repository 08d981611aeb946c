//! Operations that compute a value from values alone.

use hlslc_interface::Scalar;
use hlslc_ir::{Binary, Compare, Formula, Inst, Math, Op, Packing, Type, TypeKind, Value};
use spirv::{Capability, Decoration, GlslStd450Op as Glsl, Op as Code, PackedVectorFormat};

use super::binary::{Id, Words};
use super::body::Body;
use super::needs::{extraction, scaled_vector};

/// The choice for a float, a signed integer or anything else.
pub fn by_kind<T: Copy>(scalar: Scalar, [float, signed, unsigned]: [T; 3]) -> T {
    match scalar {
        _ if scalar.is_float() => float,
        _ if scalar.is_signed() => signed,
        _ => unsigned,
    }
}

fn binary_code(op: Binary, scalar: Scalar) -> Code {
    use Code::*;
    let is_bool = scalar == Scalar::Bool;
    match op {
        Binary::Add => by_kind(scalar, [FAdd, IAdd, IAdd]),
        Binary::Subtract => by_kind(scalar, [FSub, ISub, ISub]),
        Binary::Multiply => by_kind(scalar, [FMul, IMul, IMul]),
        Binary::Divide => by_kind(scalar, [FDiv, SDiv, UDiv]),
        Binary::Remainder => by_kind(scalar, [FRem, SRem, UMod]),
        Binary::And if is_bool => LogicalAnd,
        Binary::Or if is_bool => LogicalOr,
        Binary::Xor if is_bool => LogicalNotEqual,
        Binary::And => BitwiseAnd,
        Binary::Or => BitwiseOr,
        Binary::Xor => BitwiseXor,
        Binary::ShiftLeft => ShiftLeftLogical,
        Binary::ShiftRight if scalar.is_signed() => ShiftRightArithmetic,
        Binary::ShiftRight => ShiftRightLogical,
    }
}

fn compare_code(op: Compare, scalar: Scalar) -> Code {
    use Code::*;
    let codes = match op {
        Compare::Equal if scalar == Scalar::Bool => return LogicalEqual,
        Compare::NotEqual if scalar == Scalar::Bool => return LogicalNotEqual,
        Compare::Equal => [FOrdEqual, IEqual, IEqual],
        Compare::NotEqual => [FUnordNotEqual, INotEqual, INotEqual],
        Compare::Less => [FOrdLessThan, SLessThan, ULessThan],
        Compare::LessEqual => [FOrdLessThanEqual, SLessThanEqual, ULessThanEqual],
        Compare::Greater => [FOrdGreaterThan, SGreaterThan, UGreaterThan],
        Compare::GreaterEqual => [FOrdGreaterThanEqual, SGreaterThanEqual, UGreaterThanEqual],
    };
    by_kind(scalar, codes)
}

impl Body<'_, '_> {
    /// `None` for another kind of operation.
    pub(super) fn arithmetic(&mut self, value: Value, inst: &Inst) -> Option<Id> {
        let (ty, args) = (inst.ty, self.function.args(value));
        let scalar = args.first().and_then(|&arg| self.pool.types.scalar_of(self.type_of(arg))).unwrap_or(Scalar::U32);
        let id = match inst.op {
            Op::Construct => return Some(self.emit_on(Code::CompositeConstruct, ty, args)),
            Op::Extract(_) => {
                let (whole, mut operands) = extraction(self.function, value);
                operands.insert(0, self.id(whole));
                return Some(self.emit(Code::CompositeExtract, ty, &operands));
            }
            Op::Insert(index) => {
                let operands = [self.id(args[1]), self.id(args[0]), index];
                return Some(self.emit(Code::CompositeInsert, ty, &operands));
            }
            Op::ExtractDynamic => return Some(self.emit_on(Code::VectorExtractDynamic, ty, args)),
            Op::Shuffle(pattern) => {
                let mut operands = self.ids_of(args);
                operands.extend(pattern[..ty.lanes().into()].iter().map(|&component| u32::from(component)));
                return Some(self.emit(Code::VectorShuffle, ty, &operands));
            }
            Op::Select => {
                let operands = self.ids_of(args);
                return Some(self.select(ty, self.type_of(args[0]), [operands[0], operands[1], operands[2]]));
            }
            Op::Compare(op) => return Some(self.emit_on(compare_code(op, scalar), ty, args)),
            Op::Not => {
                return Some(self.emit_on(if scalar == Scalar::Bool { Code::LogicalNot } else { Code::Not }, ty, args));
            }
            Op::Convert | Op::Bitcast => {
                let (operand, from) = (self.id(args[0]), self.type_of(args[0]));
                return Some(if matches!(inst.op, Op::Convert) {
                    self.convert(operand, from, ty)
                } else {
                    self.bitcast(operand, from, ty)
                });
            }
            Op::Packing(op) => return self.packing(op, ty, args),
            Op::Binary(op) => match scaled_vector(self.function, self.pool, value) {
                Some(factors) => self.emit_on(Code::VectorTimesScalar, ty, &factors),
                None => self.emit_on(binary_code(op, scalar), ty, args),
            },
            Op::Negate => self.emit_on(if scalar.is_float() { Code::FNegate } else { Code::SNegate }, ty, args),
            Op::Math(op) => self.math(op, scalar, ty, args)?,
            Op::Formula(op) => self.formula(op, scalar, ty, args),
            _ => return None,
        };
        let may_contract = !matches!(inst.op, Op::Math(_) | Op::Formula(_))
            || matches!(inst.op, Op::Math(Math::Dot | Math::MultiplyAdd) | Op::Formula(Formula::MatrixMultiply));
        if inst.precise && scalar.is_float() && may_contract {
            self.out.binary.decorate(id, Decoration::NoContraction, &[]);
        }
        Some(id)
    }

    /// Before SPIR-V 1.4, only scalars and vectors can be selected, and each component needs its own condition.
    fn select(&mut self, ty: Type, condition_type: Type, [condition, a, b]: [Id; 3]) -> Id {
        if self.is_query(ty) {
            return self.out.error("a RayQuery cannot be chosen at run time");
        }
        let count = self.pool.types.part_count(ty).filter(|_| self.out.version() < 4 && condition_type == Type::BOOL);
        let Some(count) = count else { return self.emit(Code::Select, ty, &[condition, a, b]) };
        if ty.as_vector().is_some() {
            let conditions =
                self.emit(Code::CompositeConstruct, ty.with_scalar(Scalar::Bool), &[condition; 4][..count as usize]);
            return self.emit(Code::Select, ty, &[conditions, a, b]);
        }
        let select_part = |index| {
            let part = self.pool.types.part(ty, index);
            let [a, b] = [a, b].map(|whole| self.emit(Code::CompositeExtract, part, &[whole, index]));
            self.select(part, Type::BOOL, [condition, a, b])
        };
        let parts: Words = (0..count).map(select_part).collect();
        self.emit(Code::CompositeConstruct, ty, &parts)
    }

    pub(super) fn bitcast(&mut self, value: Id, from: Type, to: Type) -> Id {
        let is_pointer = |ty| matches!(self.pool.types.kind(ty), TypeKind::BufferPointer(_));
        let code = match (is_pointer(from), is_pointer(to)) {
            (false, true) => Code::ConvertUToPtr,
            (true, false) => Code::ConvertPtrToU,
            _ => Code::Bitcast,
        };
        if self.out.type_id(from) == self.out.type_id(to) { value } else { self.emit(code, to, &[value]) }
    }

    pub(super) fn convert(&mut self, value: Id, from: Type, to: Type) -> Id {
        let (Some((source, _)), Some((target, _))) = (from.as_vector(), to.as_vector()) else { return value };
        let code = match (source.is_float(), target.is_float()) {
            (true, false) => by_kind(target, [Code::Nop, Code::ConvertFToS, Code::ConvertFToU]),
            (false, true) => by_kind(source, [Code::Nop, Code::ConvertSToF, Code::ConvertUToF]),
            _ if source.bits() == target.bits() => return self.bitcast(value, from, to),
            (true, true) => Code::FConvert,
            _ if source.is_signed() || target.is_signed() && target.bits() < source.bits() => Code::SConvert,
            _ => {
                let unsigned = to.with_scalar(target.unsigned());
                let resized = self.emit(Code::UConvert, unsigned, &[value]);
                return self.bitcast(resized, unsigned, to);
            }
        };
        self.emit(code, to, &[value])
    }

    pub(super) fn glsl(&mut self, function: Glsl, ty: Type, operands: &[Id]) -> Id {
        if self.out.glsl == 0 {
            self.out.glsl = self.out.binary.import("GLSL.std.450");
        }
        let (ty, id) = (self.out.type_id(ty), self.out.binary.new_id());
        self.code.push(Code::ExtInst, &[ty, id, self.out.glsl, function as u32], operands);
        id
    }

    /// GLSL has no exponentials or trigonometry for doubles, so those are computed as floats.
    fn glsl_on(&mut self, function: Glsl, ty: Type, args: &[Value]) -> Id {
        let mut operands = self.ids_of(args);
        let is_transcendental = (Glsl::Sin as u32..=Glsl::Log2 as u32).contains(&(function as u32));
        if !is_transcendental || !matches!(ty.as_vector(), Some((Scalar::F64, _))) {
            return self.glsl(function, ty, &operands);
        }
        let narrow = ty.with_scalar(Scalar::F32);
        operands.iter_mut().for_each(|operand| *operand = self.convert(*operand, ty, narrow));
        let result = self.glsl(function, narrow, &operands);
        self.convert(result, narrow, ty)
    }

    fn math(&mut self, op: Math, scalar: Scalar, ty: Type, args: &[Value]) -> Option<Id> {
        let function = match op {
            Math::Dot if self.type_of(args[0]).lanes() == 1 => return Some(self.emit_on(Code::FMul, ty, args)),
            Math::Dot => return Some(self.emit_on(Code::Dot, ty, args)),
            Math::IsNan => return Some(self.emit_on(Code::IsNan, ty, args)),
            Math::IsInfinite => return Some(self.emit_on(Code::IsInf, ty, args)),
            Math::CountBits => return Some(self.emit_on(Code::BitCount, ty, args)),
            Math::ReverseBits => return Some(self.emit_on(Code::BitReverse, ty, args)),
            Math::IsFinite | Math::IsNormal => return None,
            Math::Saturate => {
                let operands = [self.id(args[0]), self.out.unit_float(ty, false), self.out.unit_float(ty, true)];
                return Some(self.glsl(Glsl::NClamp, ty, &operands));
            }
            Math::MultiplyAdd if !scalar.is_float() => {
                let operands = [self.emit_on(Code::IMul, ty, &args[..2]), self.id(args[2])];
                return Some(self.emit(Code::IAdd, ty, &operands));
            }
            Math::Abs => by_kind(scalar, [Glsl::FAbs, Glsl::SAbs, Glsl::SAbs]),
            Math::Min => by_kind(scalar, [Glsl::NMin, Glsl::SMin, Glsl::UMin]),
            Math::Max => by_kind(scalar, [Glsl::NMax, Glsl::SMax, Glsl::UMax]),
            Math::MultiplyAdd | Math::FusedMultiplyAdd => Glsl::Fma,
            Math::Floor => Glsl::Floor,
            Math::Ceil => Glsl::Ceil,
            Math::Truncate => Glsl::Trunc,
            Math::Round => Glsl::RoundEven,
            Math::Fraction => Glsl::Fract,
            Math::Sqrt => Glsl::Sqrt,
            Math::InverseSqrt => Glsl::InverseSqrt,
            Math::Exp2 => Glsl::Exp2,
            Math::Log2 => Glsl::Log2,
            Math::Pow => Glsl::Pow,
            Math::Sin => Glsl::Sin,
            Math::Cos => Glsl::Cos,
            Math::Tan => Glsl::Tan,
            Math::Asin => Glsl::Asin,
            Math::Acos => Glsl::Acos,
            Math::Atan => Glsl::Atan,
            Math::Sinh => Glsl::Sinh,
            Math::Cosh => Glsl::Cosh,
            Math::Tanh => Glsl::Tanh,
            Math::FirstBitLow => Glsl::FindILsb,
            Math::FirstBitHigh if scalar.is_signed() => Glsl::FindSMsb,
            Math::FirstBitHigh => Glsl::FindUMsb,
        };
        Some(self.glsl_on(function, ty, args))
    }

    fn formula(&mut self, op: Formula, scalar: Scalar, ty: Type, args: &[Value]) -> Id {
        let function = match op {
            Formula::All | Formula::Any if self.type_of(args[0]) == Type::BOOL => return self.id(args[0]),
            Formula::All => return self.emit_on(Code::All, ty, args),
            Formula::Any => return self.emit_on(Code::Any, ty, args),
            Formula::Transpose => return self.emit_on(Code::Transpose, ty, args),
            // Each matrix is the transpose of HLSL's, so the operands change places.
            Formula::MatrixMultiply => {
                let code = match [args[1], args[0]].map(|arg| self.type_of(arg).as_vector().is_some()) {
                    [true, _] => Code::VectorTimesMatrix,
                    [_, true] => Code::MatrixTimesVector,
                    _ => Code::MatrixTimesMatrix,
                };
                return self.emit_on(code, ty, &[args[1], args[0]]);
            }
            Formula::Clamp => by_kind(scalar, [Glsl::NClamp, Glsl::SClamp, Glsl::UClamp]),
            Formula::Sign => by_kind(scalar, [Glsl::FSign, Glsl::SSign, Glsl::SSign]),
            Formula::IntegerSign | Formula::Modulo => unreachable!("raise::formulas has expanded {op:?}"),
            Formula::Exp => Glsl::Exp,
            Formula::Log => Glsl::Log,
            Formula::Atan2 => Glsl::Atan2,
            Formula::Lerp => Glsl::FMix,
            Formula::SmoothStep => Glsl::SmoothStep,
            Formula::Length => Glsl::Length,
            Formula::Distance => Glsl::Distance,
            Formula::Normalize => Glsl::Normalize,
            Formula::Cross => Glsl::Cross,
            Formula::Reflect => Glsl::Reflect,
            Formula::Refract => Glsl::Refract,
            Formula::Determinant => Glsl::Determinant,
        };
        self.glsl_on(function, ty, args)
    }

    fn packing(&mut self, op: Packing, ty: Type, args: &[Value]) -> Option<Id> {
        let (floats, words) = (Type::vector(Scalar::F32, 2), Type::vector(Scalar::U32, 2));
        Some(match op {
            Packing::FloatToHalfBits => {
                let parts = [self.id(args[0]), self.out.splat(Type::F32, 0)];
                let pair = self.emit(Code::CompositeConstruct, floats, &parts);
                self.glsl(Glsl::PackHalf2x16, ty, &[pair])
            }
            Packing::HalfBitsToFloat => {
                let pair = self.glsl_on(Glsl::UnpackHalf2x16, floats, args);
                self.emit(Code::CompositeExtract, ty, &[pair, 0])
            }
            Packing::MakeDouble => {
                let pair = self.emit_on(Code::CompositeConstruct, words, args);
                self.emit(Code::Bitcast, ty, &[pair])
            }
            Packing::SplitDouble => self.emit_on(Code::Bitcast, ty, args),
            Packing::Dot4Add => {
                if self.out.version() < 6 {
                    self.out.declare_extension("SPV_KHR_integer_dot_product");
                }
                self.out.require(Capability::DotProduct);
                self.out.require(Capability::DotProductInput4x8BitPacked);
                let operands =
                    [self.id(args[0]), self.id(args[1]), PackedVectorFormat::PackedVectorFormat4x8Bit as u32];
                let terms =
                    [self.emit(if ty == Type::I32 { Code::SDot } else { Code::UDot }, ty, &operands), self.id(args[2])];
                self.emit(Code::IAdd, ty, &terms)
            }
            _ => return None,
        })
    }
}
