//! The rules for operators, mathematical functions and packing.

use hlslc_interface::Scalar;

use super::operation::{Typed, is_number, is_of};
use crate::{Binary, Compare, Formula, Math, Packing, Type, TypeKind};

fn is_float(ty: Type) -> bool {
    is_of(ty, Scalar::is_float)
}

fn is_integer(ty: Type) -> bool {
    is_of(ty, Scalar::is_integer)
}

fn has_sign(ty: Type) -> bool {
    is_of(ty, |scalar| scalar.is_float() || scalar.is_signed())
}

/// Four 16- or 32-bit integers.
fn is_unpacked(ty: Type) -> bool {
    ty.lanes() == 4 && is_of(ty, |scalar| scalar.is_integer() && scalar.bits() <= 32)
}

impl Typed<'_> {
    /// Whether it has this many operands of one type that passes the test, and gives a `result` for each component.
    fn maps_to(&self, count: usize, test: fn(Type) -> bool, result: Scalar) -> bool {
        self.operands_alike(count).is_some_and(|from| test(from) && self.ty == from.with_scalar(result))
    }

    /// Whether it has this many operands of one float type, and gives one component of that type.
    fn reduces(&self, count: usize) -> bool {
        self.operands_alike(count)
            .is_some_and(|from| is_float(from) && self.ty.as_scalar() == self.types.scalar_of(from))
    }

    fn operands_alike(&self, count: usize) -> Option<Type> {
        self.args.first().copied().filter(|&first| self.args.len() == count && self.args.iter().all(|&it| it == first))
    }

    pub fn fits_binary(&self, binary: Binary) -> bool {
        use Binary::*;
        self.is_closed(2)
            && match binary {
                Add | Subtract | Multiply | Divide | Remainder => is_number(self.ty),
                And | Or | Xor => is_of(self.ty, |scalar| !scalar.is_float()),
                ShiftLeft | ShiftRight => is_integer(self.ty),
            }
    }

    pub fn fits_compare(&self, compare: Compare) -> bool {
        use Compare::*;
        match compare {
            Equal | NotEqual => self.maps_to(2, |ty| ty.as_vector().is_some(), Scalar::Bool),
            Less | LessEqual | Greater | GreaterEqual => self.maps_to(2, is_number, Scalar::Bool),
        }
    }

    pub fn fits_math(&self, math: Math) -> bool {
        use Math::*;
        let ty = self.ty;
        match math {
            Abs => self.is_closed(1) && has_sign(ty),
            Min | Max => self.is_closed(2) && is_number(ty),
            MultiplyAdd => self.is_closed(3) && is_number(ty),
            FusedMultiplyAdd => self.is_closed(3) && is_of(ty, |scalar| scalar == Scalar::F64),
            Dot => self.reduces(2) && self.args[0].lanes() > 1,
            Pow => self.is_closed(2) && is_float(ty),
            Saturate | Floor | Ceil | Truncate | Round | Fraction | Sqrt | InverseSqrt | Exp2 | Log2 | Sin | Cos
            | Tan | Asin | Acos | Atan | Sinh | Cosh | Tanh => self.is_closed(1) && is_float(ty),
            IsNan | IsInfinite | IsFinite | IsNormal => self.maps_to(1, is_float, Scalar::Bool),
            CountBits | FirstBitLow | FirstBitHigh => self.maps_to(1, is_integer, Scalar::U32),
            ReverseBits => self.is_closed(1) && is_integer(ty),
        }
    }

    pub fn fits_formula(&self, formula: Formula) -> bool {
        use Formula::*;
        let Typed { types, ty, args, .. } = *self;
        match formula {
            All | Any => ty == Type::BOOL && matches!(*args, [from] if from.lanes() > 1 && !is_number(from)),
            Clamp => self.is_closed(3) && is_number(ty),
            Sign => self.is_closed(1) && has_sign(ty),
            IntegerSign => self.maps_to(1, has_sign, Scalar::I32),
            Exp | Log | Normalize => self.is_closed(1) && is_float(ty),
            Atan2 | Modulo | Reflect => self.is_closed(2) && is_float(ty),
            Lerp | SmoothStep => self.is_closed(3) && is_float(ty),
            Length => self.reduces(1),
            Distance => self.reduces(2),
            Cross => self.is_closed(2) && is_float(ty) && ty.lanes() == 3,
            Refract => is_of(ty, |scalar| scalar.is_float() && args == [ty, ty, Type::scalar(scalar)]),
            MatrixMultiply => matches!(*args, [left, right] if self.product(left, right) == Some(types.kind(ty))),
            Transpose => matches!((args, types.kind(ty)), (&[from], TypeKind::Matrix { scalar, rows, columns })
                if types.kind(from) == TypeKind::Matrix { scalar, rows: columns, columns: rows }),
            Determinant => {
                matches!(*args, [from] if matches!(types.kind(from), TypeKind::Matrix { scalar, rows, columns }
                if rows == columns && scalar.is_float() && ty == Type::scalar(scalar)))
            }
        }
    }

    fn product(&self, left: Type, right: Type) -> Option<TypeKind> {
        use TypeKind::{Matrix, Vector};
        let scalar =
            self.types.scalar_of(left).filter(|&it| it.is_float() && self.types.scalar_of(right) == Some(it))?;
        match (self.types.kind(left), self.types.kind(right)) {
            (Vector(_, length), Vector(_, other)) if length == other => Some(TypeKind::Scalar(scalar)),
            (Vector(_, length), Matrix { rows, columns, .. }) if length == rows => Some(Vector(scalar, columns)),
            (Matrix { rows, columns, .. }, Vector(_, length)) if length == columns => Some(Vector(scalar, rows)),
            (Matrix { rows, columns: inner, .. }, Matrix { rows: other, columns, .. }) if inner == other => {
                Some(Matrix { scalar, rows, columns })
            }
            _ => None,
        }
    }

    pub fn fits_packing(&self, packing: Packing) -> bool {
        use Packing::*;
        let (double, halves) = (Type::scalar(Scalar::F64), Type::vector(Scalar::F16, 2));
        match packing {
            FloatToHalfBits => self.is(&[Type::F32], Type::U32),
            HalfBitsToFloat => self.is(&[Type::U32], Type::F32),
            MakeDouble => self.is(&[Type::U32; 2], double),
            SplitDouble => self.is(&[double], Type::vector(Scalar::U32, 2)),
            Dot4Add => [Type::I32, Type::U32].into_iter().any(|sum| self.is(&[Type::U32, Type::U32, sum], sum)),
            Dot2Add => self.is(&[halves, halves, Type::F32], Type::F32),
            UnpackBytes => self.args == [Type::U32] && is_unpacked(self.ty),
            PackBytes | PackBytesClampUnsigned | PackBytesClampSigned => {
                self.ty == Type::U32 && matches!(*self.args, [from] if is_unpacked(from))
            }
            MaskedSumOfDifferences => self.is_closed(3) && is_of(self.ty, |scalar| scalar == Scalar::U32),
        }
    }
}
