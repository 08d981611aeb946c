//! Arithmetic that DXIL lacks, or has only for some types.

use hlslc_interface::Scalar;
use hlslc_ir::{Binary, Compare, Derivative, Math, Op, Packing, Type, Value};
use smallvec::smallvec;

use super::{Leaves, Lowering};
use crate::operation::Operation;

impl Lowering<'_, '_> {
    /// Minimum-precision types have no bits of their own, so they go by way of the full types.
    pub fn bitcast(&mut self, value: Value, ty: Type) -> Value {
        let (Some(from), Some(to)) = (self.out.scalar_of(value), ty.as_scalar()) else {
            return self.refuse(ty, super::VULKAN_ONLY)[0];
        };
        if from.is_integer() && to.is_integer() && from.unsigned() == to.unsigned() {
            return self.out.bitcast(value, to);
        }
        let full = self.out.convert(value, from.full_precision());
        let cast = self.out.bitcast(full, to.full_precision());
        self.out.convert(cast, to)
    }

    pub fn math(&mut self, function: Math, ty: Type, args: &[Value]) -> Leaves {
        if function == Math::Dot {
            let [left, right] = [args[0], args[1]].map(|arg| {
                let leaves = self.get(arg);
                self.out.vector(&leaves)
            });
            return smallvec![self.out.math(Math::Dot, &[left, right])];
        }
        self.for_each_lane(ty, args, |this, ty, args| this.scalar_math(function, ty, args))
    }

    fn scalar_math(&mut self, function: Math, ty: Type, args: &[Value]) -> Value {
        use Math::*;
        let scalar = self.out.scalar_of(args[0]).unwrap_or(Scalar::F32);
        let computed = match (function, scalar) {
            (IsNan | IsInfinite | IsFinite | IsNormal, Scalar::F16) if self.model() >= 9 => scalar,
            (IsNormal, Scalar::F16) => return self.is_normal_half(args[0]),
            (Abs | Min | Max | MultiplyAdd | FusedMultiplyAdd | Saturate, _) => scalar,
            (IsNan | IsInfinite | IsFinite | IsNormal, _) | (_, Scalar::F64) => Scalar::F32,
            (CountBits | FirstBitLow | FirstBitHigh | ReverseBits, _) => scalar.full_precision(),
            _ => scalar,
        };
        let args: Leaves = args.iter().map(|&arg| self.out.convert(arg, computed)).collect();
        let result = match function {
            Pow => {
                let logarithm = self.out.math(Log2, &args[..1]);
                let scaled = self.out.binary(Binary::Multiply, logarithm, args[1]);
                self.out.math(Exp2, &[scaled])
            }
            FirstBitHigh if !args[0].is_constant() || self.out.pool.is_undefined(args[0]) => {
                self.first_bit_high(args[0], computed)
            }
            FirstBitHigh => self.constant_first_bit_high(args[0], computed),
            _ => self.out.math(function, &args),
        };
        self.out.convert(result, ty.as_scalar().unwrap_or(scalar))
    }

    fn is_normal_half(&mut self, value: Value) -> Value {
        const EXPONENT_BITS: f64 = 0x7c00 as f64;
        let bits = self.out.bitcast(value, Scalar::U16);
        let exponent = self.out.binary_with(Binary::And, bits, EXPONENT_BITS);
        let [above, below] = [0.0, EXPONENT_BITS].map(|end| self.out.compare_with(Compare::NotEqual, exponent, end));
        self.out.binary(Binary::And, above, below)
    }

    /// DXIL counts from the top bit, and HLSL from the bottom one.
    fn first_bit_high(&mut self, value: Value, scalar: Scalar) -> Value {
        let operation = if scalar.is_signed() { Operation::FirstbitSHi } else { Operation::FirstbitHi };
        let from_top = self.call(operation, Type::U32, &[value]);
        let (top, none) = (self.u32(scalar.bits() - 1), self.u32(u32::MAX));
        let from_bottom = self.out.binary(Binary::Subtract, top, from_top);
        let is_none = self.out.compare(Compare::Equal, from_top, none);
        self.out.select(is_none, none, from_bottom)
    }

    fn constant_first_bit_high(&mut self, value: Value, scalar: Scalar) -> Value {
        let number = self.out.pool.as_integer(value).unwrap_or(0);
        let bits = if scalar.is_signed() && number < 0 { !number } else { number };
        self.u32((bits as u64).checked_ilog2().unwrap_or(u32::MAX))
    }

    pub fn derivative(&mut self, kind: Derivative, ty: Type, args: &[Value]) -> Leaves {
        let operation = match kind {
            Derivative::X | Derivative::CoarseX => Operation::DerivCoarseX,
            Derivative::Y | Derivative::CoarseY => Operation::DerivCoarseY,
            Derivative::FineX => Operation::DerivFineX,
            Derivative::FineY => Operation::DerivFineY,
            Derivative::Width => unreachable!("`expand` has spelled out fwidth"),
        };
        self.for_each_lane(ty, args, |this, ty, args| {
            let scalar = ty.as_scalar().unwrap_or(Scalar::F32);
            let value = this.out.convert(args[0], if scalar == Scalar::F64 { Scalar::F32 } else { scalar });
            let slope = this.call(operation, this.out.type_of(value), &[value]);
            this.out.convert(slope, scalar)
        })
    }

    pub fn packing(&mut self, packing: Packing, ty: Type, args: &[Value]) -> Leaves {
        let mut leaves = self.get_all(args);
        let scalar = self.out.pool.types.scalar_of(ty).unwrap_or(Scalar::U32);
        let operation = match packing {
            Packing::FloatToHalfBits | Packing::HalfBitsToFloat | Packing::MakeDouble => {
                return smallvec![self.out.emit(Op::Packing(packing), ty, &leaves)];
            }
            Packing::SplitDouble => return self.split_words(leaves[0]),
            Packing::UnpackBytes => {
                let mode = self.u32(scalar.is_signed().into());
                return self.call_for_parts(Operation::Unpack4x8, scalar, 4, &[mode, leaves[0]]);
            }
            Packing::PackBytes | Packing::PackBytesClampUnsigned | Packing::PackBytesClampSigned => {
                let mode = match packing {
                    Packing::PackBytes => 0,
                    Packing::PackBytesClampUnsigned => 1,
                    _ => 2,
                };
                leaves.insert(0, self.u32(mode));
                Operation::Pack4x8
            }
            Packing::Dot4Add | Packing::Dot2Add => {
                // The sum comes first in DXIL.
                leaves.rotate_right(1);
                match packing {
                    Packing::Dot2Add => Operation::Dot2AddHalf,
                    _ if scalar.is_signed() => Operation::Dot4AddI8Packed,
                    _ => Operation::Dot4AddU8Packed,
                }
            }
            Packing::MaskedSumOfDifferences => Operation::Msad,
        };
        smallvec![self.call(operation, ty, &leaves)]
    }
}
