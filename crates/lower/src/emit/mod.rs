//! HLSL's mathematics in terms of IR values. Nothing here knows the typed tree.
//!
//! A function that some target has whole becomes one operation, and a back end that lacks it spells it out.

mod bits;
mod functions;
mod geometry;
mod matrix;
mod tess_factors;

use std::ops::{Deref, DerefMut};

use hlslc_interface::{Scalar, TargetDescription};
use hlslc_ir::{Builder, Type, TypeKind, Value};
use smallvec::SmallVec;

pub use tess_factors::InsideFactor;

pub type Values = SmallVec<[Value; 4]>;

/// How many components of a long vector are computed at once.
pub const PIECE: u32 = 4;

/// A builder that knows its target.
pub struct Emitter<'a> {
    pub builder: Builder<'a>,
    pub target: &'static TargetDescription,
}

impl<'a> Deref for Emitter<'a> {
    type Target = Builder<'a>;

    fn deref(&self) -> &Builder<'a> {
        &self.builder
    }
}

impl DerefMut for Emitter<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.builder
    }
}

impl Emitter<'_> {
    /// A matrix with these rows, of which there are at least two.
    pub fn matrix_of_rows(&mut self, rows: &[Value]) -> Value {
        let (scalar, columns) = (self.scalar(rows[0]), self.lanes(rows[0]));
        let ty = self.pool.types.matrix(scalar, rows.len() as u8, columns);
        self.construct(ty, rows)
    }

    /// Applies an operation on vectors to operands that may be matrices, a row at a time, or long vectors, a piece
    /// at a time.
    pub fn by_row(&mut self, args: &[Value], mut operation: impl FnMut(&mut Self, &[Value]) -> Value) -> Value {
        let Some((rows, _)) = args.iter().find_map(|&arg| self.matrix_shape(arg)) else {
            let long = args.iter().find_map(|&arg| self.pool.types.as_long_vector(self.type_of(arg)));
            return match long {
                Some((_, length)) => self.by_piece(args, length, &mut operation),
                None => operation(self, args),
            };
        };
        let mut results = Values::new();
        for row in 0..rows {
            let row_of = |&arg| if self.matrix_shape(arg).is_some() { self.extract(arg, row.into()) } else { arg };
            let operands: Values = args.iter().map(row_of).collect();
            results.push(operation(self, &operands));
        }
        self.matrix_of_rows(&results)
    }

    /// The short vectors that make up a long one. Any other value stands for each piece.
    pub fn piece(&mut self, value: Value, index: u32) -> Value {
        let Some((_, length)) = self.pool.types.as_long_vector(self.type_of(value)) else { return value };
        let components: Values =
            (index * PIECE..length.min((index + 1) * PIECE)).map(|at| self.extract(value, at)).collect();
        self.vector(&components)
    }

    fn by_piece(
        &mut self,
        args: &[Value],
        length: u32,
        operation: &mut dyn FnMut(&mut Self, &[Value]) -> Value,
    ) -> Value {
        let mut components = Vec::new();
        for index in 0..length.div_ceil(PIECE) {
            let operands: Values = args.iter().map(|&arg| self.piece(arg, index)).collect();
            let result = operation(self, &operands);
            components.extend(self.parts(result));
        }
        let scalar = self.scalar(components[0]);
        let ty = self.pool.types.long_vector(scalar, length);
        self.construct(ty, &components)
    }

    /// Applies an operation on scalars to each component of vectors of one length.
    pub fn by_lane(&mut self, args: &[Value], mut operation: impl FnMut(&mut Self, &[Value]) -> Value) -> Value {
        let mut results = Values::new();
        for lane in 0..self.lanes(args[0]) {
            let operands: Values = args.iter().map(|&arg| self.extract(arg, lane.into())).collect();
            results.push(operation(self, &operands));
        }
        self.vector(&results)
    }

    /// A scalar in every component of a value shaped like `ty`.
    pub fn splat_to(&mut self, scalar: Value, ty: Type) -> Value {
        match self.pool.types.kind(ty) {
            TypeKind::Matrix { rows, columns, .. } => {
                let row = self.splat(scalar, columns);
                self.matrix_of_rows(&[row; 4][..rows.into()])
            }
            TypeKind::Array(_, length) => self.construct(ty, &vec![scalar; length as usize]),
            _ => self.splat(scalar, ty.lanes()),
        }
    }

    /// Converts the components of a scalar, a vector or a matrix.
    pub fn convert_all(&mut self, value: Value, to: Scalar) -> Value {
        if self.scalar(value) == to { value } else { self.by_row(&[value], |this, row| this.convert(row[0], to)) }
    }

    /// A vector or a matrix times a scalar.
    pub fn scale(&mut self, value: Value, factor: Value) -> Value {
        let factors = self.splat_to(factor, self.type_of(value));
        self.by_row(&[value, factors], |this, args| this.multiply(args[0], args[1]))
    }
}
