//! Functions of whole vectors.

use hlslc_interface::Scalar;
use hlslc_ir::{Binary, Builder, Compare, Formula, Inst, Math, Op, Value};

pub fn expand(out: &mut Builder, inst: &Inst, args: &[Value]) -> Option<Value> {
    Some(match (inst.op, args) {
        (Op::Math(Math::Dot), &[a, b]) if out.scalar(a) == Scalar::F64 => dot(out, a, b),
        (Op::Formula(Formula::Length), &[vector]) => length(out, vector),
        (Op::Formula(Formula::Distance), &[a, b]) => {
            let difference = out.subtract(a, b);
            length(out, difference)
        }
        (Op::Formula(Formula::Normalize), &[vector]) => normalize(out, vector),
        (Op::Formula(Formula::Cross), &[a, b]) => out.cross_by_components(a, b),
        (Op::Formula(Formula::Reflect), &[incident, normal]) => reflect(out, incident, normal),
        (Op::Formula(Formula::Refract), &[incident, normal, ratio]) => refract(out, incident, normal, ratio),
        _ => return None,
    })
}

/// DXIL's own takes neither scalars nor doubles.
fn dot(out: &mut Builder, a: Value, b: Value) -> Value {
    if out.lanes(a) > 1 && out.scalar(a) != Scalar::F64 {
        return out.math(Math::Dot, &[a, b]);
    }
    let (a, b) = (out.parts(a), out.parts(b));
    out.sum_of_products(&a, &b)
}

fn scale(out: &mut Builder, vector: Value, factor: Value) -> Value {
    let factors = out.splat(factor, out.lanes(vector));
    out.multiply(vector, factors)
}

fn length(out: &mut Builder, vector: Value) -> Value {
    if out.lanes(vector) == 1 {
        return out.math(Math::Abs, &[vector]);
    }
    let squares = out.multiply(vector, vector);
    let sum = out.reduce(squares, Builder::add);
    out.math(Math::Sqrt, &[sum])
}

fn normalize(out: &mut Builder, vector: Value) -> Value {
    let square = dot(out, vector, vector);
    let factor = out.math(Math::InverseSqrt, &[square]);
    scale(out, vector, factor)
}

fn reflect(out: &mut Builder, incident: Value, normal: Value) -> Value {
    let cosine = dot(out, incident, normal);
    let twice = out.binary_with(Binary::Multiply, cosine, 2.0);
    let change = scale(out, normal, twice);
    out.subtract(incident, change)
}

fn refract(out: &mut Builder, incident: Value, normal: Value, ratio: Value) -> Value {
    // Snell's law, with the cosines of the angles on the way in and the way out.
    let one = out.number_like(ratio, 1.0);
    let cosine_in = dot(out, incident, normal);
    let (cosine_in_squared, ratio_squared) = (out.multiply(cosine_in, cosine_in), out.multiply(ratio, ratio));
    let sine_in_squared = out.subtract(one, cosine_in_squared);
    let sine_out_squared = out.multiply(sine_in_squared, ratio_squared);
    let cosine_out_squared = out.subtract(one, sine_out_squared);
    let passes = out.compare_with(Compare::GreaterEqual, cosine_out_squared, 0.0);
    let (cosine_out, bent) = (out.math(Math::Sqrt, &[cosine_out_squared]), out.multiply(ratio, cosine_in));
    let along_normal = out.add(bent, cosine_out);
    let (straight, correction) = (scale(out, incident, ratio), scale(out, normal, along_normal));
    let (refracted, zero) = (out.subtract(straight, correction), out.number_like(incident, 0.0));
    out.select(passes, refracted, zero)
}
