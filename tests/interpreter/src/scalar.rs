//! A value, and how much of it two correct compilers must agree on.

use std::fmt;

use half::f16;

/// A scalar type and its number of bits. A `bool` has one, and a pointer 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Int(u8),
    Float(u8),
}

impl Type {
    pub const BOOL: Type = Type::Int(1);
    pub const WORD: Type = Type::Int(32);
    pub const POINTER: Type = Type::Int(64);
    pub const FLOAT: Type = Type::Float(32);
    pub const HALF: Type = Type::Float(16);

    pub fn bits(self) -> u8 {
        let (Type::Int(bits) | Type::Float(bits)) = self;
        bits
    }

    /// Its room in a buffer.
    pub fn bytes(self) -> u32 {
        if self.bits() < 16 { 4 } else { u32::from(self.bits() / 8) }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Type::Float(_))
    }
}

pub fn mask(bits: u8) -> u64 {
    u64::MAX >> (64 - bits)
}

pub fn signed(value: u64, bits: u8) -> i64 {
    (value as i64) << (64 - bits) >> (64 - bits)
}

pub fn decode(value: u64, bits: u8) -> f64 {
    match bits {
        16 => f16::from_bits(value as u16).to_f64(),
        32 => f32::from_bits(value as u32).into(),
        _ => f64::from_bits(value),
    }
}

pub fn encode(value: f64, bits: u8) -> u64 {
    match bits {
        16 => f16::from_f64(value).to_bits().into(),
        32 => (value as f32).to_bits().into(),
        _ => value.to_bits(),
    }
}

/// The distance from one to the next float.
pub fn epsilon(bits: u8) -> f64 {
    match bits {
        16 => f16::EPSILON.to_f64(),
        32 => f32::EPSILON.into(),
        _ => f64::EPSILON,
    }
}

/// Errors are doubled wherever a decision rests on them, since a compiler's own folding rounds where no run can see.
pub const MARGIN: f64 = 2.0;

/// `bits` is always what plain IEEE arithmetic gives. The other fields say how far another build may stray from it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Scalar {
    pub bits: u64,
    /// The bits that may be anything.
    pub unknown: u64,
    /// How far a float may be from the result of exact arithmetic, which reassociating and fusing do not change.
    pub error: f32,
    /// The width of the float that this was computed as, or zero.
    pub float_bits: u8,
    /// Whether the unknown bits come from a value that was never set, and not from rounding or a rule that is left open.
    pub is_undefined: bool,
}

impl Scalar {
    pub const UNDEFINED: Scalar = Scalar { bits: 0, unknown: u64::MAX, error: 0.0, float_bits: 0, is_undefined: true };

    pub fn exact(bits: u64) -> Scalar {
        Scalar { bits, ..Scalar::default() }
    }

    pub fn unsure(bits: u64) -> Scalar {
        Scalar { bits, unknown: u64::MAX, ..Scalar::default() }
    }

    /// A float that fills its mantissa has probably been rounded, perhaps after folding that the other compiler does
    /// differently.
    pub fn constant(ty: Type, bits: u64) -> Scalar {
        let Type::Float(width) = ty else { return Scalar::exact(bits & mask(ty.bits())) };
        let value = decode(bits, width);
        let is_rounded = bits & mask(width / 4) != 0 && value.fract() != 0.0 && value.is_finite();
        let error = if is_rounded { value.abs() * epsilon(width) / 2.0 } else { 0.0 };
        Scalar { bits, error: error as f32, float_bits: width, ..Scalar::default() }
    }

    /// The same value, with the given bits unknown for the reason that `sources` have unknown bits.
    pub fn blurred(self, unknown: u64, sources: &[Scalar]) -> Scalar {
        let is_undefined = unknown != 0 && sources.iter().any(|source| source.is_undefined);
        Scalar { unknown: self.unknown | unknown, is_undefined: self.is_undefined || is_undefined, ..self }
    }

    /// The same value, wholly unknown if any of `sources` has an unknown bit.
    pub fn resting_on(self, sources: &[Scalar]) -> Scalar {
        if sources.iter().any(|source| source.unknown != 0) { self.blurred(u64::MAX, sources) } else { self }
    }

    /// As an integer of a width, in which a float's error is so many unknown low bits.
    #[inline]
    pub fn as_integer(self, bits: u8) -> Scalar {
        let mut unknown = self.unknown;
        if self.error != 0.0 {
            let (value, reach) = (decode(self.bits, self.float_bits), f64::from(self.error) * MARGIN);
            let spread = encode(value - reach, self.float_bits) ^ encode(value + reach, self.float_bits);
            unknown |= u64::MAX.checked_shr(spread.leading_zeros()).unwrap_or(0);
        }
        unknown &= mask(bits);
        let is_undefined = self.is_undefined && unknown != 0;
        Scalar { bits: self.bits & mask(bits), unknown, error: 0.0, float_bits: 0, is_undefined }
    }

    /// As a value of a type, which need not be the one that it was computed as.
    #[inline]
    pub fn as_type(self, ty: Type) -> Scalar {
        if ty == Type::Float(self.float_bits) { self } else { self.as_integer(ty.bits()) }
    }

    /// As so many bits, of whichever type it was computed as.
    pub fn as_width(self, bits: u8) -> Scalar {
        self.as_type(Type::Float(bits))
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.float_bits {
            _ if self.is_undefined => write!(f, "undefined"),
            0 if self.bits >> 23 == 0 || self.bits >> 32 != 0 => write!(f, "{:#x}", self.bits),
            0 => write!(f, "{:#x} ({:?})", self.bits, f32::from_bits(self.bits as u32)),
            bits => write!(f, "{:?} (error {:.1e})", decode(self.bits, bits), self.error),
        }
    }
}
