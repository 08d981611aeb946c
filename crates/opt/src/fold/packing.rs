//! Evaluates the operations on packed words.

use half::f16;
use hlslc_ir::{Packing, Pool, Type, Value};

use super::number::{Number, Numbers};

pub fn fold(pool: &mut Pool, packing: Packing, ty: Type, args: &[Value]) -> Option<Value> {
    let operands = args.iter().map(|&arg| Number::all_of(pool, arg)).collect::<Option<Vec<Numbers>>>()?;
    let scalar = ty.as_vector()?.0;
    let word = |index: usize| operands[index][0].bits;
    let bytes = |index: usize| {
        let widen = |byte: u8| if scalar.is_signed() { i64::from(byte as i8) } else { byte.into() };
        (word(index) as u32).to_le_bytes().map(widen)
    };
    let pack = |lowest: i128, highest: i128| {
        let byte = |number: &Number| u64::from(number.integer().clamp(lowest, highest) as u8);
        operands[0].iter().rfold(0, |word, number| word << 8 | byte(number))
    };
    let bits: Vec<u64> = match packing {
        Packing::FloatToHalfBits => {
            // Devices round in different directions.
            let (value, half) = (operands[0][0].float(), f16::from_f32(operands[0][0].float() as f32));
            vec![(half.to_f64() == value).then_some(half.to_bits())?.into()]
        }
        Packing::HalfBitsToFloat => vec![f16::from_bits(word(0) as u16).to_f32().to_bits().into()],
        Packing::MakeDouble => vec![word(1) << 32 | word(0)],
        Packing::SplitDouble => vec![word(0), word(0) >> 32],
        Packing::Dot4Add => vec![bytes(0).iter().zip(bytes(1)).fold(word(2) as i64, |sum, (a, b)| sum + a * b) as u64],
        Packing::Dot2Add => {
            let products: f64 = operands[0].iter().zip(&operands[1]).map(|(a, b)| a.float() * b.float()).sum();
            vec![Number::from_float(scalar, products + operands[2][0].float()).bits]
        }
        Packing::UnpackBytes => bytes(0).map(|byte| byte as u64).to_vec(),
        Packing::PackBytes => vec![pack(i128::MIN, i128::MAX)],
        Packing::PackBytesClampUnsigned => vec![pack(0, 255)],
        Packing::PackBytesClampSigned => vec![pack(-128, 127)],
        Packing::MaskedSumOfDifferences => {
            let pairs = bytes(0).into_iter().zip(bytes(1)).filter(|&(reference, _)| reference != 0);
            let sum = pairs.fold(word(2), |sum, (reference, source)| sum + reference.abs_diff(source));
            // Devices need not agree on a sum past 16 bits.
            vec![Some(sum).filter(|&sum| sum <= 0xffff)?]
        }
    };
    Some(Number::intern_all(pool, ty, bits.into_iter().map(|bits| Number::new(scalar, bits))))
}
