//! The intrinsics that are pure functions of their arguments.

use std::f64::consts::{LOG10_2, PI};

use hlslc_interface::Scalar;
use hlslc_ir::{Binary, Derivative, Formula, Math, Op, Packing, Type, Value};
use hlslc_sema::tree::Intrinsic;

use crate::emit::Emitter;

fn math_function(intrinsic: Intrinsic) -> Option<Math> {
    Some(match intrinsic {
        Intrinsic::Acos => Math::Acos,
        Intrinsic::Asin => Math::Asin,
        Intrinsic::Atan => Math::Atan,
        Intrinsic::Ceil => Math::Ceil,
        Intrinsic::Cos => Math::Cos,
        Intrinsic::Cosh => Math::Cosh,
        Intrinsic::CountBits => Math::CountBits,
        Intrinsic::Exp2 => Math::Exp2,
        Intrinsic::FirstBitHigh => Math::FirstBitHigh,
        Intrinsic::FirstBitLow => Math::FirstBitLow,
        Intrinsic::Floor => Math::Floor,
        Intrinsic::Fma => Math::FusedMultiplyAdd,
        Intrinsic::Frac => Math::Fraction,
        Intrinsic::IsFinite => Math::IsFinite,
        Intrinsic::IsInf => Math::IsInfinite,
        Intrinsic::IsNan => Math::IsNan,
        Intrinsic::IsNormal => Math::IsNormal,
        Intrinsic::Log2 => Math::Log2,
        Intrinsic::Mad => Math::MultiplyAdd,
        Intrinsic::Max => Math::Max,
        Intrinsic::Min => Math::Min,
        Intrinsic::Pow => Math::Pow,
        Intrinsic::ReverseBits => Math::ReverseBits,
        Intrinsic::Round => Math::Round,
        Intrinsic::Rsqrt => Math::InverseSqrt,
        Intrinsic::Saturate => Math::Saturate,
        Intrinsic::Sin => Math::Sin,
        Intrinsic::Sinh => Math::Sinh,
        Intrinsic::Sqrt => Math::Sqrt,
        Intrinsic::Tan => Math::Tan,
        Intrinsic::Tanh => Math::Tanh,
        Intrinsic::Trunc => Math::Truncate,
        _ => return None,
    })
}

fn formula(intrinsic: Intrinsic) -> Option<Formula> {
    Some(match intrinsic {
        Intrinsic::Atan2 => Formula::Atan2,
        Intrinsic::Clamp => Formula::Clamp,
        Intrinsic::Exp => Formula::Exp,
        Intrinsic::Fmod => Formula::Modulo,
        Intrinsic::Lerp => Formula::Lerp,
        Intrinsic::Log => Formula::Log,
        Intrinsic::SmoothStep => Formula::SmoothStep,
        _ => return None,
    })
}

fn derivative(intrinsic: Intrinsic) -> Option<Derivative> {
    Some(match intrinsic {
        Intrinsic::Ddx => Derivative::X,
        Intrinsic::Ddy => Derivative::Y,
        Intrinsic::DdxCoarse => Derivative::CoarseX,
        Intrinsic::DdyCoarse => Derivative::CoarseY,
        Intrinsic::DdxFine => Derivative::FineX,
        Intrinsic::DdyFine => Derivative::FineY,
        Intrinsic::Fwidth => Derivative::Width,
        _ => return None,
    })
}

impl Emitter<'_> {
    /// An intrinsic that works on each component of a scalar, a vector or a matrix; `None` for any other.
    pub(super) fn componentwise(&mut self, intrinsic: Intrinsic, args: &[Value], result: Type) -> Option<Value> {
        if let Some(function) = math_function(intrinsic) {
            return Some(self.by_row(args, |ir, args| ir.math(function, args)));
        }
        if let Some(formula) = formula(intrinsic) {
            return Some(self.by_row(args, |ir, args| ir.formula(formula, args)));
        }
        if let Some(direction) = derivative(intrinsic) {
            return Some(self.by_row(args, |ir, args| ir.emit_like(Op::Derivative(direction), args)));
        }
        let scalar = self.pool.types.component_of(result)?;
        let function: fn(&mut Self, &[Value]) -> Value = match intrinsic {
            Intrinsic::AsFloat
            | Intrinsic::AsFloat16
            | Intrinsic::AsInt
            | Intrinsic::AsInt16
            | Intrinsic::AsUint
            | Intrinsic::AsUint16 => {
                return Some(self.by_row(args, |ir, args| ir.bitcast(args[0], scalar)));
            }
            Intrinsic::Abs => |ir, args| ir.abs(args[0]),
            Intrinsic::And => |ir, args| ir.binary(Binary::And, args[0], args[1]),
            Intrinsic::AsDouble => |ir, args| ir.packing(Packing::MakeDouble, Scalar::F64, args),
            Intrinsic::Degrees => |ir, args| ir.binary_with(Binary::Multiply, args[0], 180.0 / PI),
            Intrinsic::F16ToF32 => |ir, args| ir.packing(Packing::HalfBitsToFloat, Scalar::F32, args),
            Intrinsic::F32ToF16 => |ir, args| ir.packing(Packing::FloatToHalfBits, Scalar::U32, args),
            Intrinsic::Ldexp => |ir, args| ir.ldexp(args[0], args[1]),
            Intrinsic::Log10 => |ir, args| ir.scaled_log2(args[0], LOG10_2),
            Intrinsic::NonUniformResourceIndex => |ir, args| ir.emit_like(Op::NonUniform, args),
            Intrinsic::Or => |ir, args| ir.binary(Binary::Or, args[0], args[1]),
            Intrinsic::Radians => |ir, args| ir.binary_with(Binary::Multiply, args[0], PI / 180.0),
            Intrinsic::Rcp => |ir, args| ir.reciprocal(args[0]),
            Intrinsic::Sign => |ir, args| ir.sign(args[0]),
            Intrinsic::Step => |ir, args| ir.step(args[0], args[1]),
            _ => return None,
        };
        Some(self.by_row(args, function))
    }

    /// An intrinsic that takes its vectors and matrices whole; `None` for any other.
    pub(super) fn whole_value(&mut self, intrinsic: Intrinsic, args: &[Value], result: Type) -> Option<Value> {
        Some(match (intrinsic, args) {
            (Intrinsic::AddUint64, &[a, b]) => self.add_word_pairs(a, b),
            (Intrinsic::All, &[value]) => self.all_or_any(value, true),
            (Intrinsic::Any, &[value]) => self.all_or_any(value, false),
            (Intrinsic::ColorToUbyte4, &[color]) => self.color_to_bytes(color),
            (Intrinsic::Cross, &[a, b]) => self.cross(a, b),
            (Intrinsic::Determinant, &[matrix]) => self.determinant(matrix),
            (Intrinsic::Distance, _) => self.formula(Formula::Distance, args),
            (Intrinsic::Dot, &[a, b]) => self.dot(a, b),
            (Intrinsic::Dot2Add, &[a, b, sum]) => self.dot2_add(a, b, sum),
            (Intrinsic::Dot4AddI8Packed | Intrinsic::Dot4AddU8Packed, _) => {
                self.emit(Op::Packing(Packing::Dot4Add), result, args)
            }
            (Intrinsic::Dst, &[a, b]) => self.distance_vector(a, b),
            (Intrinsic::FaceForward, &[normal, incident, reference]) => self.face_forward(normal, incident, reference),
            (Intrinsic::Length, &[vector]) => self.length(vector),
            (Intrinsic::Lit, &[to_light, to_half, shininess]) => self.lighting(to_light, to_half, shininess),
            (Intrinsic::Msad4, &[reference, source, sums]) => self.masked_sums_of_differences(reference, source, sums),
            (Intrinsic::Normalize, _) => self.formula(Formula::Normalize, args),
            (Intrinsic::PackClampS8, &[vector]) => self.pack_bytes(Packing::PackBytesClampSigned, vector),
            (Intrinsic::PackClampU8, &[vector]) => self.pack_bytes(Packing::PackBytesClampUnsigned, vector),
            (Intrinsic::PackS8 | Intrinsic::PackU8, &[vector]) => self.pack_bytes(Packing::PackBytes, vector),
            (Intrinsic::Reflect, _) => self.formula(Formula::Reflect, args),
            (Intrinsic::Refract, _) => self.formula(Formula::Refract, args),
            (Intrinsic::Transpose, &[matrix]) => self.transpose(matrix),
            (
                Intrinsic::UnpackS8S16 | Intrinsic::UnpackS8S32 | Intrinsic::UnpackU8U16 | Intrinsic::UnpackU8U32,
                &[word],
            ) => self.unpack_bytes(word, result.as_vector()?.0),
            _ => return None,
        })
    }
}
