//! Clamps each constant bias to what hardware encodes. A device clamps the others, and the validator refuses a constant outside.

use hlslc_ir::{Module, Type};

use crate::operation::Operation::{self, SampleBias, SampleCmpBias, WriteSamplerFeedbackBias};

const LEAST: f64 = -16.0;
const MOST: f64 = 15.99;

pub fn clamp_constants(module: &mut Module) {
    for function in &mut module.functions {
        for value in function.values() {
            if matches!(
                Operation::of(function.inst(value).op),
                Some(SampleBias | SampleCmpBias | WriteSamplerFeedbackBias)
            ) && let [.., bias, _clamp] = function.args_mut(value)
                && let Some(number) = module.pool.as_float(*bias)
            {
                *bias = module.pool.number(Type::F32, if number.is_nan() { 0.0 } else { number.clamp(LEAST, MOST) });
            }
        }
    }
}
