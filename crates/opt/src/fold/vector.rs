//! Evaluates the operations that combine the components of vectors and matrices.

use hlslc_ir::{Formula, Math, Op, Pool, Type, Value};

use super::number::Number;

/// A vector is one row.
type Rows = Vec<Vec<f64>>;

pub fn fold(pool: &mut Pool, op: Op, ty: Type, args: &[Value]) -> Option<Value> {
    if let Op::Formula(test @ (Formula::All | Formula::Any)) = op {
        let components = Number::all_of(pool, args[0])?;
        let set = components.iter().filter(|component| component.bits != 0).count();
        return Some(Value::from_bool(if test == Formula::All { set == components.len() } else { set > 0 }));
    }
    let operands = args.iter().map(|&arg| rows_of(pool, arg)).collect::<Option<Vec<Rows>>>()?;
    let rows = match op {
        Op::Formula(Formula::Transpose) => transpose(&operands[0]),
        Op::Formula(Formula::Determinant) => vec![vec![determinant(&operands[0])]],
        Op::Formula(Formula::MatrixMultiply) => multiply(&operands[0], &operands[1]),
        _ => vec![geometry(op, &operands)?],
    };
    let scalar = pool.types.scalar_of(ty)?;
    if !rows.iter().flatten().all(|value| value.is_finite()) {
        return None;
    }
    let intern = |row: &Vec<f64>| {
        let row_type = Type::vector(scalar, row.len() as u8);
        Number::intern_all(pool, row_type, row.iter().map(|&value| Number::from_float(scalar, value)))
    };
    let rows: Vec<Value> = rows.iter().map(intern).collect();
    Some(if let [only] = rows[..] { only } else { pool.composite(ty, &rows) })
}

fn rows_of(pool: &mut Pool, value: Value) -> Option<Rows> {
    let ty = pool.constant_type(value);
    pool.types.scalar_of(ty).filter(|scalar| scalar.is_float())?;
    let rows = match ty.as_vector() {
        Some(_) => vec![value],
        None => (0..pool.types.part_count(ty)?).map(|row| pool.constant_part(value, row)).collect::<Option<_>>()?,
    };
    rows.into_iter().map(|row| Some(Number::all_of(pool, row)?.iter().map(|number| number.float()).collect())).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn geometry(op: Op, operands: &[Rows]) -> Option<Vec<f64>> {
    let (a, b) = (&operands[0][0], &operands.get(1).unwrap_or(&operands[0])[0]);
    let mix = |of_a: f64, of_b: f64| a.iter().zip(b).map(|(a, b)| a * of_a + b * of_b).collect::<Vec<f64>>();
    let length = |vector: &[f64]| dot(vector, vector).sqrt();
    Some(match op {
        Op::Math(Math::Dot) => vec![dot(a, b)],
        Op::Formula(Formula::Length) => vec![length(a)],
        Op::Formula(Formula::Distance) => vec![length(&mix(1.0, -1.0))],
        Op::Formula(Formula::Normalize) => a.iter().map(|component| component / length(a)).collect(),
        Op::Formula(Formula::Cross) if a.len() == 3 => {
            [(1, 2), (2, 0), (0, 1)].iter().map(|&(i, j)| a[i] * b[j] - a[j] * b[i]).collect()
        }
        Op::Formula(Formula::Reflect) => mix(1.0, -2.0 * dot(a, b)),
        Op::Formula(Formula::Refract) => {
            let (ratio, cosine) = (operands[2][0][0], dot(a, b));
            let square = 1.0 - ratio * ratio * (1.0 - cosine * cosine);
            if square < 0.0 { vec![0.0; a.len()] } else { mix(ratio, -(ratio * cosine + square.sqrt())) }
        }
        _ => return None,
    })
}

fn transpose(rows: &Rows) -> Rows {
    (0..rows[0].len()).map(|column| rows.iter().map(|row| row[column]).collect()).collect()
}

fn multiply(a: &Rows, b: &Rows) -> Rows {
    if let [vector] = &b[..] {
        return vec![a.iter().map(|row| dot(row, vector)).collect()];
    }
    let columns = transpose(b);
    a.iter().map(|row| columns.iter().map(|column| dot(row, column)).collect()).collect()
}

fn determinant(rows: &[Vec<f64>]) -> f64 {
    let Some((top, rest)) = rows.split_first() else { return 1.0 };
    let cofactor = |column: usize| {
        let minor: Rows = rest.iter().map(|row| [&row[..column], &row[column + 1..]].concat()).collect();
        if column.is_multiple_of(2) { determinant(&minor) } else { -determinant(&minor) }
    };
    top.iter().enumerate().map(|(column, value)| value * cofactor(column)).sum()
}
