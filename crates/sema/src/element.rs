//! Scalar types as the checker tells them apart, and the rules for mixing them.

use hlslc_interface::Scalar;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Element {
    Bool,
    /// An integer literal before HLSL 202x, which takes its type from its surroundings.
    LiteralInt,
    LiteralFloat,
    Int16,
    Uint16,
    Int,
    Uint,
    Int64,
    Uint64,
    Float16,
    /// `half` without 16-bit types: a `float` that overloads separately.
    Half,
    Float,
    Double,
    Min12Int,
    Min16Int,
    Min16Uint,
    Min10Float,
    Min16Float,
    PackedInt8,
    PackedUint8,
}

use Element::*;

impl Element {
    #[rustfmt::skip]
    pub const ALL: [Element; 20] = [
        Bool, LiteralInt, LiteralFloat, Int16, Uint16, Int, Uint, Int64, Uint64, Float16, Half, Float, Double, Min12Int,
        Min16Int, Min16Uint, Min10Float, Min16Float, PackedInt8, PackedUint8,
    ];

    pub fn scalar(self) -> Scalar {
        match self {
            Bool => Scalar::Bool,
            Int16 => Scalar::I16,
            Uint16 => Scalar::U16,
            LiteralInt | Int => Scalar::I32,
            Uint | PackedInt8 | PackedUint8 => Scalar::U32,
            Int64 => Scalar::I64,
            Uint64 => Scalar::U64,
            Float16 => Scalar::F16,
            LiteralFloat | Half | Float => Scalar::F32,
            Double => Scalar::F64,
            Min12Int | Min16Int => Scalar::MinI16,
            Min16Uint => Scalar::MinU16,
            Min10Float | Min16Float => Scalar::MinF16,
        }
    }

    /// With 16-bit types, the minimum-precision ones are 16 bits wide, though they still overload separately.
    pub fn stored(self, has_16_bits: bool) -> Element {
        match self {
            Min10Float | Min16Float if has_16_bits => Float16,
            Min12Int | Min16Int if has_16_bits => Int16,
            Min16Uint if has_16_bits => Uint16,
            _ => self,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            LiteralInt => "literal int",
            LiteralFloat => "literal float",
            Half => "half",
            Min12Int => "min12int",
            Min10Float => "min10float",
            PackedInt8 => "int8_t4_packed",
            PackedUint8 => "uint8_t4_packed",
            _ => self.scalar().name(),
        }
    }

    pub fn is_literal(self) -> bool {
        matches!(self, LiteralInt | LiteralFloat)
    }

    pub fn is_float(self) -> bool {
        self.scalar().is_float()
    }

    pub fn is_integer(self) -> bool {
        self.scalar().is_integer()
    }

    pub fn is_unsigned(self) -> bool {
        self.scalar().is_unsigned()
    }

    pub fn is_minimum_precision(self) -> bool {
        self.scalar().is_minimum_precision()
    }

    /// What a literal becomes when nothing else decides.
    pub fn concrete(self) -> Element {
        match self {
            LiteralInt => Int,
            LiteralFloat => Float,
            other => other,
        }
    }

    /// The width that ranks it against others. Literals and `bool` yield to everything.
    pub fn rank(self) -> u32 {
        match self {
            Bool | LiteralInt | LiteralFloat => 0,
            Min10Float => 10,
            Min12Int => 12,
            Min16Int | Min16Uint | Min16Float => 16,
            _ => self.scalar().bits(),
        }
    }

    /// The type in which an operator computes on the two.
    pub fn combine(self, other: Element) -> Element {
        if self == other {
            return self;
        }
        match (self, other) {
            (LiteralInt, LiteralFloat) | (LiteralFloat, LiteralInt) => LiteralFloat,
            (LiteralInt, Bool) | (Bool, LiteralInt) => Int,
            (LiteralFloat, float) | (float, LiteralFloat) => {
                if float.is_float() {
                    float
                } else {
                    Float
                }
            }
            (LiteralInt | Bool, PackedInt8 | PackedUint8) | (PackedInt8 | PackedUint8, LiteralInt | Bool) => Uint,
            (LiteralInt | Bool, concrete) | (concrete, LiteralInt | Bool) => concrete,
            (Half, integer) | (integer, Half) if integer.is_integer() => Float,
            _ if self.is_float() != other.is_float() => {
                if self.is_float() {
                    self
                } else {
                    other
                }
            }
            _ => self.combine_alike(other),
        }
    }

    fn combine_alike(self, other: Element) -> Element {
        let is_minimum = self.is_minimum_precision() && other.is_minimum_precision();
        let (signed, unsigned, float) = match self.rank().max(other.rank()) {
            ..=16 if is_minimum => (Min16Int, Min16Uint, Min16Float),
            ..=16 => (Int16, Uint16, Float16),
            32 => (Int, Uint, Float),
            _ => (Int64, Uint64, Double),
        };
        match self.is_float() {
            true => float,
            false if self.is_unsigned() || other.is_unsigned() => unsigned,
            false => signed,
        }
    }

    /// The cost of passing this for a `target`, as DXC ranks overloads. The step from the common type to the target
    /// and the step from the source to the common type each cost a promotion, a change of sign or a cast.
    pub fn conversion_cost(self, target: Element) -> u64 {
        let common = target.combine(self);
        let narrowing = step_cost(target, common).map_or(0, |level| cost(1 + 2 * level));
        let widening = step_cost(common, self).map_or(0, |level| cost(2 + 2 * level));
        narrowing + widening
    }

    fn is_promotion_of(self, source: Element) -> bool {
        let is_plain_integer = |element| matches!(element, Int16 | Uint16 | Int | Uint | Int64 | Uint64);
        match source {
            Float16 => matches!(self, Half | Float | Double),
            Half => matches!(self, Float | Double),
            Float => self == Double,
            Min10Float | Min16Float => matches!(self, Min16Float | Float16 | Half | Float | Double),
            Min12Int | Min16Int => matches!(self, Min16Int | Int | Int64),
            Min16Uint => matches!(self, Uint | Uint64),
            _ => is_plain_integer(source) && is_plain_integer(self) && self.rank() > source.rank(),
        }
    }
}

/// Costs of different levels never carry into each other when a call's arguments are summed.
pub(crate) const fn cost(level: u32) -> u64 {
    1 << (8 * level)
}

fn step_cost(target: Element, source: Element) -> Option<u32> {
    let is_plain = |element: Element| !element.is_minimum_precision() && !matches!(element, PackedInt8 | PackedUint8);
    let both_plain = is_plain(target) && is_plain(source);
    let both_integers = both_plain && target.is_integer() && source.is_integer();
    let both_floats = both_plain && target.is_float() && source.is_float();
    if target == source || (both_integers || both_floats) && (target.is_literal() || source.is_literal()) {
        None
    } else if target.is_promotion_of(source) {
        Some(0)
    } else if both_integers && target.rank() == source.rank() {
        Some(1)
    } else {
        Some(2)
    }
}
