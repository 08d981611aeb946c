//! Arithmetic on bytes and halves that are packed into words.

use hlslc_interface::Scalar;
use hlslc_ir::{Binary, Builder, Math, Module, Op, Packing, Value, expand};

const BYTE_OFFSETS: [u32; 4] = [0, 8, 16, 24];

pub fn run(module: &mut Module) {
    use Packing::*;
    let lacking = |op| match op {
        Op::Packing(FloatToHalfBits | HalfBitsToFloat | MakeDouble | SplitDouble | Dot4Add) => None,
        Op::Packing(packing) => Some(packing),
        _ => None,
    };
    expand(
        module,
        |op| lacking(op).is_some(),
        |builder, inst, args| {
            Some(match (lacking(inst.op)?, args) {
                (UnpackBytes, &[word]) => unpack_bytes(builder, word, inst.ty.as_vector()?.0),
                (Dot2Add, &[a, b, sum]) => {
                    let wide = [a, b].map(|pair| builder.convert(pair, Scalar::F32));
                    let product = builder.math(Math::Dot, &wide);
                    builder.add(product, sum)
                }
                (MaskedSumOfDifferences, &[reference, source, sum]) => {
                    sum_of_differences(builder, reference, source, sum)
                }
                (packing, _) => pack_bytes(builder, packing, args[0]),
            })
        },
    );
}

fn unpack_bytes(builder: &mut Builder, word: Value, to: Scalar) -> Value {
    let bytes = BYTE_OFFSETS.map(|offset| builder.read_bits(word, offset, 8, to.is_signed()));
    let bytes = builder.vector(&bytes);
    builder.convert(bytes, to)
}

fn pack_bytes(builder: &mut Builder, packing: Packing, vector: Value) -> Value {
    let clamped = match packing {
        Packing::PackBytesClampUnsigned => builder.clamp_between(vector, 0.0, 255.0),
        Packing::PackBytesClampSigned => builder.clamp_between(vector, -128.0, 127.0),
        _ => vector,
    };
    let words = builder.convert(clamped, Scalar::U32);
    let bytes = builder.masked(words, 0xff);
    let offsets = BYTE_OFFSETS.map(|offset| builder.pool.u32(offset));
    let offsets = builder.vector(&offsets);
    let placed = builder.binary(Binary::ShiftLeft, bytes, offsets);
    builder.reduce(placed, |builder, a, b| builder.binary(Binary::Or, a, b))
}

/// A byte of the reference that is zero does not count.
fn sum_of_differences(builder: &mut Builder, reference: Value, source: Value, sum: Value) -> Value {
    BYTE_OFFSETS.into_iter().fold(sum, |sum, offset| {
        let bytes = [reference, source].map(|words| builder.read_bits(words, offset, 8, false));
        let (larger, smaller) = (builder.math(Math::Max, &bytes), builder.math(Math::Min, &bytes));
        let difference = builder.subtract(larger, smaller);
        let (counts, added) = (builder.convert(bytes[0], Scalar::Bool), builder.add(sum, difference));
        builder.select(counts, added, sum)
    })
}
