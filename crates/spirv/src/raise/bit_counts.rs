//! Counting, finding and reversing bits, which Vulkan does only in 32-bit integers.

use hlslc_interface::Scalar;
use hlslc_ir::{Binary, Builder, Math, Module, Op, Value, expand};

pub fn run(module: &mut Module) -> bool {
    let function = |op| match op {
        Op::Math(math @ (Math::CountBits | Math::FirstBitLow | Math::FirstBitHigh | Math::ReverseBits)) => Some(math),
        _ => None,
    };
    expand(
        module,
        |op| function(op).is_some(),
        |builder, inst, args| bit_operation(builder, function(inst.op)?, args[0]),
    )
}

/// `None` for 32 bits, which Vulkan has.
fn bit_operation(builder: &mut Builder, op: Math, mut value: Value) -> Option<Value> {
    let scalar = builder.scalar_of(value).filter(|scalar| scalar.bytes() != 4)?;
    if op == Math::FirstBitHigh && scalar.is_signed() {
        let sign = builder.binary_with(Binary::ShiftRight, value, (scalar.bits() - 1).into());
        value = builder.binary(Binary::Xor, value, sign);
    }
    let bits = builder.bitcast(value, scalar.unsigned());
    let low = builder.convert(bits, Scalar::U32);
    let low = builder.math(op, &[low]);
    if scalar.bytes() == 2 {
        if op != Math::ReverseBits {
            return Some(low);
        }
        let reversed = builder.binary_with(Binary::ShiftRight, low, 16.0);
        return Some(builder.convert(reversed, scalar));
    }
    let high = builder.binary_with(Binary::ShiftRight, bits, 32.0);
    let high = builder.convert(high, Scalar::U32);
    let high = builder.math(op, &[high]);
    Some(match op {
        Math::CountBits => builder.binary(Binary::Add, low, high),
        Math::ReverseBits => {
            let [low, high] = [low, high].map(|half| builder.convert(half, Scalar::U64));
            let low = builder.binary_with(Binary::ShiftLeft, low, 32.0);
            let reversed = builder.binary(Binary::Or, low, high);
            builder.bitcast(reversed, scalar)
        }
        _ => {
            // "None" is all ones: the largest unsigned number and the smallest signed one here, and `| 32` keeps it.
            let high = builder.binary_with(Binary::Or, high, 32.0);
            let (choose, order) =
                if op == Math::FirstBitLow { (Math::Min, Scalar::U32) } else { (Math::Max, Scalar::I32) };
            let halves = [low, high].map(|half| builder.bitcast(half, order));
            let position = builder.math(choose, &halves);
            builder.bitcast(position, Scalar::U32)
        }
    })
}
