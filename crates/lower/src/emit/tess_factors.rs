//! The `Process*TessFactors` intrinsics, which do what the tessellator would do to raw factors.

use hlslc_interface::{Partitioning, Scalar};
use hlslc_ir::{Binary, Builder, Compare, Math, Value};

use super::{Emitter, Values};

/// How an inside factor follows from the edges.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InsideFactor {
    Average,
    Min,
    Max,
}

pub struct TessFactors {
    pub rounded_edges: Value,
    pub rounded_inside: Value,
    pub unrounded_inside: Value,
}

/// With odd partitioning, an inside factor below this would make the patch's interior vanish.
const SMALLEST_INTERIOR: f64 = 3.0;

impl Emitter<'_> {
    /// There is one inside factor for each component of `scale`.
    pub fn tess_factors(&mut self, edges: Value, scale: Value, rule: InsideFactor, mode: Partitioning) -> TessFactors {
        let axes = self.lanes(scale);
        let one = self.number_like(edges, 1.0);
        let positive_edges = self.math(Math::Max, &[edges, one]);
        let (inside, scale) = (self.inside_factors(positive_edges, axes, rule), self.clamp_between(scale, 0.0, 1.0));
        let scaled = self.multiply(inside, scale);
        let mut unrounded = self.clamp_factors(scaled, mode);
        if mode == Partitioning::FractionalOdd {
            unrounded = self.keep_interior(unrounded, positive_edges, rule);
        }
        TessFactors {
            rounded_edges: self.round_factors(edges, mode),
            rounded_inside: self.round_factors(unrounded, mode),
            unrounded_inside: unrounded,
        }
    }

    /// Clamps factors to the range of a partitioning, and rounds them up to the values that it allows.
    pub fn round_factors(&mut self, factors: Value, mode: Partitioning) -> Value {
        let clamped = self.clamp_factors(factors, mode);
        match mode {
            Partitioning::Integer => self.math(Math::Ceil, &[clamped]),
            Partitioning::Pow2 => {
                // Any bit in the mantissa carries into the exponent.
                let bits = self.bitcast(clamped, Scalar::U32);
                let carried = self.binary_with(Binary::Add, bits, 0x007f_ffff.into());
                let exponent = self.binary_with(Binary::And, carried, 0x7f80_0000.into());
                self.bitcast(exponent, Scalar::F32)
            }
            Partitioning::FractionalOdd | Partitioning::FractionalEven => clamped,
        }
    }

    fn clamp_factors(&mut self, factors: Value, mode: Partitioning) -> Value {
        match mode {
            Partitioning::Integer | Partitioning::Pow2 => self.clamp_between(factors, 1.0, 64.0),
            Partitioning::FractionalOdd => self.clamp_between(factors, 1.0, 63.0),
            Partitioning::FractionalEven => self.clamp_between(factors, 2.0, 64.0),
        }
    }

    fn inside_factors(&mut self, edges: Value, axes: u8, rule: InsideFactor) -> Value {
        let edges = self.parts(edges);
        let mut factors = Values::new();
        for group in edges.chunks(edges.len() / usize::from(axes)) {
            let vector = self.vector(group);
            factors.push(match rule {
                InsideFactor::Min => self.reduce(vector, |this, a, b| this.math(Math::Min, &[a, b])),
                InsideFactor::Max => self.reduce(vector, |this, a, b| this.math(Math::Max, &[a, b])),
                InsideFactor::Average => {
                    let sum = self.reduce(vector, Builder::add);
                    self.binary_with(Binary::Multiply, sum, 1.0 / group.len() as f64)
                }
            });
        }
        self.vector(&factors)
    }

    /// Replaces inside factors that scaling made too small with what the edges alone would give.
    fn keep_interior(&mut self, inside: Value, edges: Value, rule: InsideFactor) -> Value {
        let axes = self.lanes(inside);
        let unscaled =
            self.inside_factors(edges, axes, if rule == InsideFactor::Max { rule } else { InsideFactor::Average });
        let inside = self.replace_small(inside, unscaled);
        let largest = self.reduce(inside, |this, a, b| this.math(Math::Max, &[a, b]));
        let largest = self.splat(largest, axes);
        if axes == 1 { inside } else { self.replace_small(inside, largest) }
    }

    fn replace_small(&mut self, factors: Value, replacement: Value) -> Value {
        let is_small = self.compare_with(Compare::Less, factors, SMALLEST_INTERIOR);
        let replacement = self.clamp_between(replacement, 1.0, SMALLEST_INTERIOR);
        self.select(is_small, replacement, factors)
    }
}
