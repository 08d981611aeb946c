//! Scalar types, and how a matrix of them is stored.

/// A concrete scalar type. Without `-enable-16bit-types`, `half` is `F32`; with it, the minimum-precision types are
/// the 16-bit ones. `min10float` and `min12int` are their 16-bit namesakes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scalar {
    Bool,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
    MinI16,
    MinU16,
    MinF16,
}

impl Scalar {
    /// In declaration order, so that `ALL[scalar as usize] == scalar`.
    pub const ALL: [Scalar; 13] = {
        use Scalar::*;
        [Bool, I16, U16, I32, U32, I64, U64, F16, F32, F64, MinI16, MinU16, MinF16]
    };

    pub fn is_float(self) -> bool {
        matches!(self, Scalar::F16 | Scalar::F32 | Scalar::F64 | Scalar::MinF16)
    }

    /// Whether this is a signed integer.
    pub fn is_signed(self) -> bool {
        matches!(self, Scalar::I16 | Scalar::I32 | Scalar::I64 | Scalar::MinI16)
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, Scalar::U16 | Scalar::U32 | Scalar::U64 | Scalar::MinU16)
    }

    pub fn is_integer(self) -> bool {
        self.is_signed() || self.is_unsigned()
    }

    pub fn is_minimum_precision(self) -> bool {
        matches!(self, Scalar::MinI16 | Scalar::MinU16 | Scalar::MinF16)
    }

    /// The bytes that it takes in a buffer: four for `bool` and the minimum-precision types.
    pub fn bytes(self) -> u32 {
        match self {
            Scalar::I16 | Scalar::U16 | Scalar::F16 => 2,
            Scalar::I64 | Scalar::U64 | Scalar::F64 => 8,
            _ => 4,
        }
    }

    /// The width in which constants are held and folded: 32 for the minimum-precision types, which may always be
    /// computed more precisely, and 1 for `bool`.
    pub fn bits(self) -> u32 {
        if self == Scalar::Bool { 1 } else { self.bytes() * 8 }
    }

    /// The 32-bit type for a minimum-precision one; any other is itself.
    pub fn full_precision(self) -> Scalar {
        match self {
            Scalar::MinI16 => Scalar::I32,
            Scalar::MinU16 => Scalar::U32,
            Scalar::MinF16 => Scalar::F32,
            other => other,
        }
    }

    /// The unsigned integer of the same width.
    pub fn unsigned(self) -> Scalar {
        match self {
            Scalar::I16 | Scalar::U16 | Scalar::F16 => Scalar::U16,
            Scalar::Bool | Scalar::I32 | Scalar::U32 | Scalar::F32 => Scalar::U32,
            Scalar::I64 | Scalar::U64 | Scalar::F64 => Scalar::U64,
            Scalar::MinI16 | Scalar::MinU16 | Scalar::MinF16 => Scalar::MinU16,
        }
    }

    /// The signed integer of the same width.
    pub fn signed(self) -> Scalar {
        match self.unsigned() {
            Scalar::U16 => Scalar::I16,
            Scalar::U64 => Scalar::I64,
            Scalar::MinU16 => Scalar::MinI16,
            _ => Scalar::I32,
        }
    }

    /// Its name in HLSL.
    pub fn name(self) -> &'static str {
        match self {
            Scalar::Bool => "bool",
            Scalar::I16 => "int16_t",
            Scalar::U16 => "uint16_t",
            Scalar::I32 => "int",
            Scalar::U32 => "uint",
            Scalar::I64 => "int64_t",
            Scalar::U64 => "uint64_t",
            Scalar::F16 => "half",
            Scalar::F32 => "float",
            Scalar::F64 => "double",
            Scalar::MinI16 => "min16int",
            Scalar::MinU16 => "min16uint",
            Scalar::MinF16 => "min16float",
        }
    }
}

/// A matrix as it was declared, in HLSL's terms: `float2x3` has two rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MatrixLayout {
    pub rows: u8,
    pub columns: u8,
    pub row_major: bool,
}

impl MatrixLayout {
    /// How many vectors are stored, and how long each is.
    pub fn stored_vectors(self) -> (u8, u8) {
        if self.row_major { (self.rows, self.columns) } else { (self.columns, self.rows) }
    }
}
