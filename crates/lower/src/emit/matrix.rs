//! Products, transposes and determinants.

use hlslc_ir::{Formula, Op, Value};

use super::Emitter;

impl Emitter<'_> {
    /// The product of a `rows` by `inner` matrix and an `inner` by `columns` one. A vector is a single row on the
    /// left, and a single column on the right.
    pub fn matrix_product(&mut self, left: Value, right: Value, [rows, inner, columns]: [u8; 3]) -> Value {
        let scalar = self.scalar(left);
        let ty = self.pool.types.matrix(scalar, rows, columns);
        if scalar.is_float() && inner > 1 {
            self.emit(Op::Formula(Formula::MatrixMultiply), ty, &[left, right])
        } else {
            self.product_by_components(ty, left, right, inner)
        }
    }

    pub fn transpose(&mut self, matrix: Value) -> Value {
        if self.scalar(matrix).is_float() && self.matrix_shape(matrix).is_some() {
            self.formula(Formula::Transpose, &[matrix])
        } else {
            self.transpose_by_components(matrix)
        }
    }

    pub fn determinant(&mut self, matrix: Value) -> Value {
        if self.matrix_shape(matrix).is_some() { self.formula(Formula::Determinant, &[matrix]) } else { matrix }
    }
}
