//! Arithmetic on whole scalars, vectors and matrices, for lowering and for the back ends' rewrites.

use hlslc_interface::Scalar;
use smallvec::SmallVec;

use crate::{Binary, Builder, Formula, Op, Type, TypeKind, Value};

impl Builder<'_> {
    /// The component type of a scalar, a vector or a matrix.
    pub fn scalar(&self, value: Value) -> Scalar {
        self.pool.types.component_of(self.type_of(value)).unwrap_or(Scalar::U32)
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

    /// The components of a scalar, a vector or a matrix, row by row.
    pub fn components(&mut self, value: Value) -> Vec<Value> {
        let mut components = Vec::new();
        self.flatten(value, &mut components);
        components
    }

    /// A scalar, vector or matrix from its components, row by row.
    pub fn unflatten(&mut self, ty: Type, components: &[Value]) -> Value {
        match self.pool.types.kind(ty) {
            TypeKind::Matrix { columns, .. } => {
                let rows: SmallVec<[Value; 4]> =
                    components.chunks(columns.into()).map(|row| self.vector(row)).collect();
                self.construct(ty, &rows)
            }
            _ => self.construct(ty, components),
        }
    }

    /// Combines the components of a vector or a matrix, from first to last.
    pub fn reduce(&mut self, value: Value, mut combine: impl FnMut(&mut Self, Value, Value) -> Value) -> Value {
        let components = self.components(value);
        components[1..].iter().fold(components[0], |total, &next| combine(self, total, next))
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

    pub fn negate(&mut self, value: Value) -> Value {
        self.emit_like(Op::Negate, &[value])
    }

    /// Any formula but a matrix product, whose operands do not always tell its type.
    pub fn formula(&mut self, formula: Formula, args: &[Value]) -> Value {
        let (first, scalar) = (self.type_of(args[0]), self.scalar(args[0]));
        let ty = match (formula, self.matrix_shape(args[0])) {
            (Formula::All | Formula::Any | Formula::Length | Formula::Distance | Formula::Determinant, _) => {
                Type::scalar(scalar)
            }
            (Formula::IntegerSign, _) => first.with_scalar(Scalar::I32),
            (Formula::Transpose, Some((rows, columns))) => self.pool.types.matrix(scalar, columns, rows),
            _ => first,
        };
        self.emit(Op::Formula(formula), ty, args)
    }

    /// `x`, kept between two numbers.
    pub fn clamp_between(&mut self, x: Value, low: f64, high: f64) -> Value {
        let (low, high) = (self.number_like(x, low), self.number_like(x, high));
        self.formula(Formula::Clamp, &[x, low, high])
    }

    /// `a[0] * b[0] + a[1] * b[1] + ...`, from first to last.
    pub fn sum_of_products(&mut self, a: &[Value], b: &[Value]) -> Value {
        let first = self.multiply(a[0], b[0]);
        a.iter().zip(b).skip(1).fold(first, |sum, (&a, &b)| self.math(crate::Math::MultiplyAdd, &[a, b, sum]))
    }

    /// A matrix product of type `ty`, one component at a time. `left` has `inner` columns, and `right` as many rows.
    pub fn product_by_components(&mut self, ty: Type, left: Value, right: Value, inner: u8) -> Value {
        let (left, right) = (self.components(left), self.components(right));
        let columns = right.len() / usize::from(inner);
        let mut product = Vec::new();
        for row in left.chunks(inner.into()) {
            for column in 0..columns {
                let column: SmallVec<[Value; 4]> = right[column..].iter().step_by(columns).copied().collect();
                product.push(self.sum_of_products(row, &column));
            }
        }
        self.unflatten(ty, &product)
    }

    /// The transpose of a matrix, one component at a time. Any other value is its own.
    pub fn transpose_by_components(&mut self, matrix: Value) -> Value {
        let Some((rows, columns)) = self.matrix_shape(matrix) else { return matrix };
        let ty = self.pool.types.matrix(self.scalar(matrix), columns, rows);
        let components = self.components(matrix);
        self.unflatten(ty, &transposed(&components, columns))
    }

    /// A cross product, from products of components.
    pub fn cross_by_components(&mut self, a: Value, b: Value) -> Value {
        let [forward, backward] = [([1, 2, 0], [2, 0, 1]), ([2, 0, 1], [1, 2, 0])].map(|(of_a, of_b)| {
            let (a, b) = (self.swizzle(a, &of_a), self.swizzle(b, &of_b));
            self.multiply(a, b)
        });
        self.subtract(forward, backward)
    }

    /// An integer shifted by a constant, which may be zero.
    pub fn shift_by(&mut self, direction: Binary, value: Value, count: u32) -> Value {
        if count == 0 { value } else { self.binary_with(direction, value, count.into()) }
    }

    pub fn masked(&mut self, value: Value, mask: u64) -> Value {
        let mask = self.pool.splat_bits(self.type_of(value), mask);
        self.binary(Binary::And, value, mask)
    }

    /// `width` bits of an integer, sign-extended if `signed`. The result is as wide as `unit`.
    pub fn read_bits(&mut self, unit: Value, offset: u32, width: u32, signed: bool) -> Value {
        let scalar = self.scalar(unit);
        let unit = self.bitcast(unit, if signed { scalar.signed() } else { scalar.unsigned() });
        if signed {
            let at_top = self.shift_by(Binary::ShiftLeft, unit, scalar.bits() - offset - width);
            return self.shift_by(Binary::ShiftRight, at_top, scalar.bits() - width);
        }
        let at_bottom = self.shift_by(Binary::ShiftRight, unit, offset);
        if offset + width == scalar.bits() { at_bottom } else { self.masked(at_bottom, low_bits(width)) }
    }

    /// `unit` with `width` of its bits taken from the low bits of `field`.
    pub fn write_bits(&mut self, unit: Value, offset: u32, width: u32, field: Value) -> Value {
        let scalar = self.scalar(unit);
        let field = self.convert(field, scalar);
        let field = self.masked(field, low_bits(width));
        let field = self.shift_by(Binary::ShiftLeft, field, offset);
        let others = self.masked(unit, !(low_bits(width) << offset));
        self.binary(Binary::Or, others, field)
    }
}

fn low_bits(width: u32) -> u64 {
    u64::MAX.checked_shr(64 - width).unwrap_or(0)
}

/// Items listed in rows of `columns`, listed again column by column.
pub fn transposed<T: Copy>(items: &[T], columns: u8) -> Vec<T> {
    let columns = usize::from(columns);
    (0..columns).flat_map(|column| items[column..].iter().step_by(columns).copied()).collect()
}
