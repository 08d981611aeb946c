//! Products, transposes and determinants.

use hlslc_ir::{Builder, Formula, Inst, Op, Value};

pub fn expand(out: &mut Builder, inst: &Inst, args: &[Value]) -> Option<Value> {
    Some(match (inst.op, args) {
        (Op::Formula(Formula::MatrixMultiply), &[left, right]) => {
            let inner = out.matrix_shape(left).map_or(out.lanes(left), |(_, columns)| columns);
            out.product_by_components(inst.ty, left, right, inner)
        }
        (Op::Formula(Formula::Transpose), &[matrix]) => out.transpose_by_components(matrix),
        (Op::Formula(Formula::Determinant), &[matrix]) => {
            let (size, _) = out.matrix_shape(matrix)?;
            let components = out.components(matrix);
            let rows: Vec<&[Value]> = components.chunks(size.into()).collect();
            minor(out, &rows, &[0, 1, 2, 3][..size.into()])
        }
        _ => return None,
    })
}

/// The determinant of these rows and columns, expanded along the first row.
fn minor(out: &mut Builder, rows: &[&[Value]], columns: &[usize]) -> Value {
    if let [column] = columns {
        return rows[0][*column];
    }
    let mut total = Value::NONE;
    for (position, &column) in columns.iter().enumerate() {
        let others: Vec<usize> = columns.iter().copied().filter(|&other| other != column).collect();
        let minor = minor(out, &rows[1..], &others);
        let term = out.multiply(rows[0][column], minor);
        total = match position {
            0 => term,
            2 => out.add(total, term),
            _ => out.subtract(total, term),
        };
    }
    total
}
