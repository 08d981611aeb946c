//! HLSL's mathematics in terms of IR values. Nothing here knows the typed tree.
//!
//! Where the target has a function whole it is used; otherwise the function is spelled out in the order of operations that
//! Direct3D drivers get from DXC, so that results round the same way.

mod bits;
mod functions;
mod geometry;
mod matrix;
mod tess_factors;

use std::ops::{Deref, DerefMut};

use hlslc_interface::{Scalar, TargetDescription};
use hlslc_ir::{Binary, Builder, Op, Type, TypeKind, Value, VulkanMath};
use smallvec::SmallVec;

pub use matrix::transposed;
pub use tess_factors::InsideFactor;

pub type Values = SmallVec<[Value; 4]>;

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
    /// The component type of a scalar, a vector or a matrix.
    pub fn scalar(&self, value: Value) -> Scalar {
        self.scalar_of(value).unwrap_or(Scalar::U32)
    }

    pub fn lanes(&self, value: Value) -> u8 {
        self.type_of(value).lanes()
    }

    /// The rows and columns of a value that is a matrix in the IR.
    pub fn matrix_shape(&self, value: Value) -> Option<(u8, u8)> {
        match self.pool.types.kind(self.type_of(value)) {
            TypeKind::Matrix { rows, columns, .. } => Some((rows, columns)),
            _ => None,
        }
    }

    /// A matrix with these rows, of which there are at least two.
    pub fn matrix_of_rows(&mut self, rows: &[Value]) -> Value {
        let (scalar, columns) = (self.scalar(rows[0]), self.lanes(rows[0]));
        let ty = self.pool.types.matrix(scalar, rows.len() as u8, columns);
        self.construct(ty, rows)
    }

    /// Applies an operation on vectors to operands that may be matrices, a row at a time.
    pub fn by_row(&mut self, args: &[Value], mut operation: impl FnMut(&mut Self, &[Value]) -> Value) -> Value {
        let Some((rows, _)) = args.iter().find_map(|&arg| self.matrix_shape(arg)) else {
            return operation(self, args);
        };
        let mut results = Values::new();
        for row in 0..rows {
            let row_of = |&arg| if self.matrix_shape(arg).is_some() { self.extract(arg, row.into()) } else { arg };
            let operands: Values = args.iter().map(row_of).collect();
            results.push(operation(self, &operands));
        }
        self.matrix_of_rows(&results)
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

    /// Combines the components of a vector or a matrix, from first to last.
    pub fn reduce(&mut self, value: Value, mut combine: impl FnMut(&mut Self, Value, Value) -> Value) -> Value {
        let mut components = Vec::new();
        self.flatten(value, &mut components);
        components[1..].iter().fold(components[0], |total, &next| combine(self, total, next))
    }

    /// Appends everything in a value that is not a composite, in order. A matrix goes row by row.
    pub fn flatten(&mut self, value: Value, leaves: &mut Vec<Value>) {
        match self.pool.types.part_count(self.type_of(value)) {
            Some(count) => (0..count).for_each(|index| {
                let part = self.extract(value, index);
                self.flatten(part, leaves);
            }),
            None => leaves.push(value),
        }
    }

    /// A scalar, vector or matrix from its components, row by row.
    pub fn unflatten(&mut self, ty: Type, components: &[Value]) -> Value {
        match self.pool.types.kind(ty) {
            TypeKind::Matrix { columns, .. } => {
                let rows: Values = components.chunks(columns.into()).map(|row| self.vector(row)).collect();
                self.construct(ty, &rows)
            }
            _ => self.construct(ty, components),
        }
    }

    /// A scalar in every component of a value shaped like `ty`.
    pub fn splat_to(&mut self, scalar: Value, ty: Type) -> Value {
        match self.pool.types.kind(ty) {
            TypeKind::Matrix { rows, columns, .. } => {
                let row = self.splat(scalar, columns);
                self.matrix_of_rows(&[row; 4][..rows.into()])
            }
            _ => self.splat(scalar, ty.lanes()),
        }
    }

    /// Converts the components of a scalar, a vector or a matrix.
    pub fn convert_all(&mut self, value: Value, to: Scalar) -> Value {
        if self.scalar(value) == to { value } else { self.by_row(&[value], |this, row| this.convert(row[0], to)) }
    }

    /// One of Vulkan's functions that makes a scalar from vectors or a matrix.
    fn vulkan_measure(&mut self, function: VulkanMath, args: &[Value]) -> Value {
        let ty = Type::scalar(self.scalar(args[0]));
        self.emit(Op::VulkanMath(function), ty, args)
    }

    pub fn add(&mut self, left: Value, right: Value) -> Value {
        self.binary(Binary::Add, left, right)
    }

    pub fn subtract(&mut self, left: Value, right: Value) -> Value {
        self.binary(Binary::Subtract, left, right)
    }

    pub fn multiply(&mut self, left: Value, right: Value) -> Value {
        self.binary(Binary::Multiply, left, right)
    }

    /// A vector or a matrix times a scalar.
    pub fn scale(&mut self, value: Value, factor: Value) -> Value {
        let factors = self.splat_to(factor, self.type_of(value));
        self.by_row(&[value, factors], |this, args| this.multiply(args[0], args[1]))
    }

    pub fn negate(&mut self, value: Value) -> Value {
        self.emit_like(Op::Negate, &[value])
    }

    /// One of Vulkan's functions whose result has the type of its first operand.
    fn vulkan(&mut self, function: VulkanMath, args: &[Value]) -> Value {
        self.emit_like(Op::VulkanMath(function), args)
    }
}
