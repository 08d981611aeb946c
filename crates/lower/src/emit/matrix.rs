//! Products, transposes and determinants.

use hlslc_ir::{Op, Value, VulkanMath};

use super::{Emitter, Values};

impl Emitter<'_> {
    /// The product of a `rows` by `inner` matrix and an `inner` by `columns` one. A vector is a single row on the
    /// left, and a single column on the right.
    pub fn matrix_product(&mut self, left: Value, right: Value, [rows, inner, columns]: [u8; 3]) -> Value {
        let scalar = self.scalar(left);
        let ty = self.pool.types.matrix(scalar, rows, columns);
        if self.target.has_whole_functions && scalar.is_float() && inner > 1 {
            return match (rows, columns) {
                (1, 1) => self.dot(left, right),
                _ => self.emit(Op::VulkanMath(VulkanMath::MatrixMultiply), ty, &[left, right]),
            };
        }
        let (left, right) = (self.components(left), self.components(right));
        let mut product = Vec::new();
        for row in left.chunks(inner.into()) {
            for column in 0..usize::from(columns) {
                let column: Values = right[column..].iter().step_by(columns.into()).copied().collect();
                product.push(self.sum_of_products(row, &column));
            }
        }
        self.unflatten(ty, &product)
    }

    /// The components of a scalar, a vector or a matrix, row by row.
    pub fn components(&mut self, value: Value) -> Vec<Value> {
        let mut components = Vec::new();
        self.flatten(value, &mut components);
        components
    }

    pub fn transpose(&mut self, matrix: Value) -> Value {
        let Some((rows, columns)) = self.matrix_shape(matrix) else { return matrix };
        let scalar = self.scalar(matrix);
        let ty = self.pool.types.matrix(scalar, columns, rows);
        if self.target.has_whole_functions && scalar.is_float() {
            return self.emit(Op::VulkanMath(VulkanMath::Transpose), ty, &[matrix]);
        }
        let components = self.components(matrix);
        self.unflatten(ty, &transposed(&components, columns))
    }

    pub fn determinant(&mut self, matrix: Value) -> Value {
        let Some((size, _)) = self.matrix_shape(matrix) else { return matrix };
        if self.target.has_whole_functions {
            return self.vulkan_measure(VulkanMath::Determinant, &[matrix]);
        }
        let components = self.components(matrix);
        let rows: Vec<&[Value]> = components.chunks(size.into()).collect();
        self.minor(&rows, &[0, 1, 2, 3][..size.into()])
    }

    /// The determinant of these rows and columns, expanded along the first row.
    fn minor(&mut self, rows: &[&[Value]], columns: &[usize]) -> Value {
        if let [column] = columns {
            return rows[0][*column];
        }
        let mut total = Value::NONE;
        for (position, &column) in columns.iter().enumerate() {
            let others: Vec<usize> = columns.iter().copied().filter(|&other| other != column).collect();
            let minor = self.minor(&rows[1..], &others);
            let term = self.multiply(rows[0][column], minor);
            total = match position {
                0 => term,
                2 => self.add(total, term),
                _ => self.subtract(total, term),
            };
        }
        total
    }
}

/// Items listed in rows of `columns`, listed again column by column.
pub fn transposed<T: Copy>(items: &[T], columns: u8) -> Vec<T> {
    let columns = usize::from(columns);
    (0..columns).flat_map(|column| items[column..].iter().step_by(columns).copied()).collect()
}
