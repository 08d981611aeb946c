//! Arithmetic that SPIR-V has under another name, or in two instructions.

use hlslc_interface::Scalar;
use hlslc_ir::{Binary, Formula, Math, Module, Op, expand};

pub fn run(module: &mut Module) {
    let may_be_lacking = |op| {
        matches!(
            op,
            Op::Formula(Formula::IntegerSign | Formula::Modulo | Formula::MatrixMultiply) | Op::Math(Math::MultiplyAdd)
        )
    };
    expand(module, may_be_lacking, |builder, inst, args| {
        Some(match (inst.op, args) {
            (Op::Formula(Formula::IntegerSign), _) => {
                let sign = builder.formula(Formula::Sign, args);
                builder.convert(sign, Scalar::I32)
            }
            (Op::Formula(Formula::Modulo), &[x, y]) => builder.binary(Binary::Remainder, x, y),
            (Op::Formula(Formula::MatrixMultiply), _) if inst.ty.as_scalar().is_some() => builder.math(Math::Dot, args),
            (Op::Math(Math::MultiplyAdd), &[a, b, c]) if !builder.scalar(a).is_float() => {
                let product = builder.multiply(a, b);
                builder.add(product, c)
            }
            _ => return None,
        })
    });
}
