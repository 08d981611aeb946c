//! Shifts, and values packed into words.

use hlslc_interface::Scalar;
use hlslc_ir::{Binary, Compare, Op, Packing, Type, Value};

use super::{Emitter, Values};

impl Emitter<'_> {
    /// HLSL uses only as many bits of the count as the width needs.
    pub fn shift(&mut self, direction: Binary, value: Value, count: Value) -> Value {
        let scalar = self.scalar(value);
        let width = if scalar.is_minimum_precision() { 16 } else { scalar.bits() };
        let count = self.convert(count, scalar);
        let count = self.binary_with(Binary::And, count, (width - 1).into());
        self.binary(direction, value, count)
    }

    pub fn packing(&mut self, operation: Packing, result: Scalar, args: &[Value]) -> Value {
        self.by_lane(args, |this, args| this.emit(Op::Packing(operation), Type::scalar(result), args))
    }

    /// The low or the high word of each double.
    pub fn double_word(&mut self, doubles: Value, word: u32) -> Value {
        self.by_lane(&[doubles], |this, double| {
            let words = this.emit(Op::Packing(Packing::SplitDouble), Type::vector(Scalar::U32, 2), double);
            this.extract(words, word)
        })
    }

    pub fn unpack_bytes(&mut self, word: Value, to: Scalar) -> Value {
        let bytes = self.emit(Op::Packing(Packing::UnpackBytes), Type::vector(to.full_precision(), 4), &[word]);
        self.convert(bytes, to)
    }

    pub fn pack_bytes(&mut self, operation: Packing, vector: Value) -> Value {
        self.emit(Op::Packing(operation), Type::U32, &[vector])
    }

    pub fn dot2_add(&mut self, a: Value, b: Value, sum: Value) -> Value {
        if self.scalar(a) == Scalar::F16 {
            return self.emit(Op::Packing(Packing::Dot2Add), Type::F32, &[a, b, sum]);
        }
        let (a, b) = (self.convert(a, Scalar::F32), self.convert(b, Scalar::F32));
        let product = self.dot(a, b);
        self.add(product, sum)
    }

    /// `msad4`: compares the reference with the four bytes that start at each of the source's first four.
    pub fn masked_sums_of_differences(&mut self, reference: Value, source: Value, sums: Value) -> Value {
        let (low, high) = (self.extract(source, 0), self.extract(source, 1));
        let mut windows = Values::from_slice(&[low]);
        for offset in [8, 16, 24] {
            let kept = self.shift_by(Binary::ShiftRight, low, offset);
            let added = self.shift_by(Binary::ShiftLeft, high, 32 - offset);
            windows.push(self.binary(Binary::Or, kept, added));
        }
        let (references, windows) = (self.splat(reference, 4), self.vector(&windows));
        self.emit_like(Op::Packing(Packing::MaskedSumOfDifferences), &[references, windows, sums])
    }

    /// `AddUint64`: each pair of components is one number, the low word first.
    pub fn add_word_pairs(&mut self, a: Value, b: Value) -> Value {
        let sums = self.add(a, b);
        let (a, mut sums) = (self.parts(a), self.parts(sums));
        for (a, sum) in a.chunks_exact(2).zip(sums.chunks_exact_mut(2)) {
            let wrapped = self.compare(Compare::Less, sum[0], a[0]);
            let carry = self.convert(wrapped, Scalar::U32);
            sum[1] = self.add(sum[1], carry);
        }
        self.vector(&sums)
    }

    /// `D3DCOLORtoUBYTE4`. The factor is a little over 255 because the conversion rounds down.
    pub fn color_to_bytes(&mut self, color: Value) -> Value {
        let swapped = self.swizzle(color, &[2, 1, 0, 3]);
        let scaled = self.binary_with(Binary::Multiply, swapped, 255.001953);
        self.convert(scaled, Scalar::I32)
    }
}
