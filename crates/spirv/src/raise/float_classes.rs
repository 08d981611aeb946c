//! `isfinite` and `isnormal`, which SPIR-V has only for kernels.

use hlslc_interface::Scalar;
use hlslc_ir::{Binary, Builder, Compare, Math, Module, Op, Value, expand};

pub fn run(module: &mut Module) -> bool {
    let test = |op| if let Op::Math(test @ (Math::IsFinite | Math::IsNormal)) = op { Some(test) } else { None };
    expand(
        module,
        |op| test(op).is_some(),
        |builder, inst, args| Some(classify_float(builder, test(inst.op)?, args[0])),
    )
}

fn classify_float(builder: &mut Builder, op: Math, value: Value) -> Value {
    let [is_nan, is_infinite] = [Math::IsNan, Math::IsInfinite].map(|test| builder.math(test, &[value]));
    let is_special = builder.binary(Binary::Or, is_nan, is_infinite);
    let is_finite = builder.emit_like(Op::Not, &[is_special]);
    if op == Math::IsFinite {
        return is_finite;
    }
    let smallest_normal = match builder.scalar_of(value) {
        Some(Scalar::F16) => 1.0 / 16384.0,
        Some(Scalar::F64) => f64::MIN_POSITIVE,
        _ => f32::MIN_POSITIVE.into(),
    };
    let magnitude = builder.math(Math::Abs, &[value]);
    let is_large_enough = builder.compare_with(Compare::GreaterEqual, magnitude, smallest_normal);
    builder.binary(Binary::And, is_finite, is_large_enough)
}
