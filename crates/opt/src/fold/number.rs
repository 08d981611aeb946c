//! A scalar constant outside the pool.

use half::f16;
use hlslc_interface::Scalar;
use hlslc_ir::{Pool, Type, Value};
use smallvec::SmallVec;

#[derive(Clone, Copy)]
pub struct Number {
    pub scalar: Scalar,
    /// Zero above the scalar's width.
    pub bits: u64,
}

pub type Numbers = SmallVec<[Number; 4]>;

impl Number {
    pub fn new(scalar: Scalar, bits: u64) -> Number {
        Number { scalar, bits: bits & (u64::MAX >> (64 - scalar.bits())) }
    }

    pub fn bool(value: bool) -> Number {
        Number::new(Scalar::Bool, value.into())
    }

    /// The nearest value of a float type.
    pub fn from_float(scalar: Scalar, value: f64) -> Number {
        // The sign of a computed NaN depends on the processor, and the output must not.
        let value = if value.is_nan() { f64::NAN } else { value };
        let bits = match scalar {
            Scalar::F64 => value.to_bits(),
            Scalar::F16 => f16::from_f32(value as f32).to_bits().into(),
            _ => (value as f32).to_bits().into(),
        };
        Number { scalar, bits }
    }

    /// A scalar constant. An undefined one is zero. An unset one is not folded until it has been reported.
    pub fn of(pool: &Pool, value: Value) -> Option<Number> {
        let scalar = pool.constant_type(value).as_scalar().filter(|_| !pool.is_unset(value))?;
        Some(Number { scalar, bits: pool.as_bits(value).unwrap_or(0) })
    }

    /// The components of a constant scalar or vector.
    pub fn all_of(pool: &mut Pool, value: Value) -> Option<Numbers> {
        let lanes = pool.constant_type(value).as_vector()?.1;
        let component = |lane: u8| {
            let part = pool.constant_part(value, lane.into()).unwrap_or(value);
            Number::of(pool, part)
        };
        (0..lanes).map(component).collect()
    }

    pub fn intern(self, pool: &mut Pool) -> Value {
        pool.scalar(self.scalar, self.bits)
    }

    /// A scalar or a vector of type `ty`.
    pub fn intern_all(pool: &mut Pool, ty: Type, numbers: impl IntoIterator<Item = Number>) -> Value {
        let parts: SmallVec<[Value; 4]> = numbers.into_iter().map(|number| number.intern(pool)).collect();
        if let [only] = parts[..] { only } else { pool.composite(ty, &parts) }
    }

    pub fn float(self) -> f64 {
        match self.scalar {
            Scalar::F64 => f64::from_bits(self.bits),
            Scalar::F16 => f16::from_bits(self.bits as u16).to_f64(),
            _ => f32::from_bits(self.bits as u32).into(),
        }
    }

    /// The value of an integer or a `bool`.
    pub fn integer(self) -> i128 {
        let unused = 64 - self.scalar.bits();
        if self.scalar.is_signed() { ((self.bits << unused) as i64 >> unused).into() } else { self.bits.into() }
    }
}
