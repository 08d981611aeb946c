//! Shifts, bit fields and values packed into words.

use hlslc_interface::Scalar;
use hlslc_ir::{Binary, Compare, Math, Op, Packing, Type, Value};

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

    fn shift_by(&mut self, direction: Binary, value: Value, count: u32) -> Value {
        if count == 0 { value } else { self.binary_with(direction, value, count.into()) }
    }

    fn masked(&mut self, value: Value, mask: u64) -> Value {
        let mask = self.builder.pool.splat_bits(self.builder.type_of(value), mask);
        self.binary(Binary::And, value, mask)
    }

    /// `width` bits of an integer, sign-extended if `signed`. The result is as wide as `unit`.
    pub fn read_bits(&mut self, unit: Value, offset: u32, width: u32, signed: bool) -> Value {
        let scalar = self.scalar(unit);
        let unit = self.bitcast(unit, if signed { scalar.signed() } else { scalar.unsigned() });
        if signed {
            let at_top = self.shift_by(Binary::ShiftLeft, unit, scalar.bits() - offset - width);
            return self.shift_by(Binary::ShiftRight, at_top, scalar.bits() - width);
        }
        let at_bottom = self.shift_by(Binary::ShiftRight, unit, offset);
        if offset + width == scalar.bits() { at_bottom } else { self.masked(at_bottom, low_bits(width)) }
    }

    /// `unit` with `width` of its bits taken from the low bits of `field`.
    pub fn write_bits(&mut self, unit: Value, offset: u32, width: u32, field: Value) -> Value {
        let scalar = self.scalar(unit);
        let field = self.convert(field, scalar);
        let field = self.masked(field, low_bits(width));
        let field = self.shift_by(Binary::ShiftLeft, field, offset);
        let others = self.masked(unit, !(low_bits(width) << offset));
        self.binary(Binary::Or, others, field)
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
        if self.target.has_packed_arithmetic {
            let bytes = self.emit(Op::Packing(Packing::UnpackBytes), Type::vector(to.full_precision(), 4), &[word]);
            return self.convert(bytes, to);
        }
        let bytes = [0, 8, 16, 24].map(|offset| self.read_bits(word, offset, 8, to.is_signed()));
        let bytes = self.vector(&bytes);
        self.convert(bytes, to)
    }

    pub fn pack_bytes(&mut self, operation: Packing, vector: Value) -> Value {
        if self.target.has_packed_arithmetic {
            return self.emit(Op::Packing(operation), Type::U32, &[vector]);
        }
        let clamped = match operation {
            Packing::PackBytesClampUnsigned => self.clamp_between(vector, 0.0, 255.0),
            Packing::PackBytesClampSigned => self.clamp_between(vector, -128.0, 127.0),
            _ => vector,
        };
        let words = self.convert(clamped, Scalar::U32);
        let bytes = self.masked(words, 0xff);
        let offsets = [0, 8, 16, 24].map(|offset| self.pool.u32(offset));
        let offsets = self.vector(&offsets);
        let placed = self.binary(Binary::ShiftLeft, bytes, offsets);
        self.reduce(placed, |this, a, b| this.binary(Binary::Or, a, b))
    }

    pub fn dot2_add(&mut self, a: Value, b: Value, sum: Value) -> Value {
        if self.target.has_packed_arithmetic && self.scalar(a) == Scalar::F16 {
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
        if self.target.has_packed_arithmetic {
            return self.packing(Packing::MaskedSumOfDifferences, Scalar::U32, &[references, windows, sums]);
        }
        [0, 8, 16, 24].into_iter().fold(sums, |sums, offset| {
            let [wanted, found] = [references, windows].map(|words| self.read_bits(words, offset, 8, false));
            let (larger, smaller) = (self.math(Math::Max, &[wanted, found]), self.math(Math::Min, &[wanted, found]));
            let difference = self.subtract(larger, smaller);
            let (counts, added) = (self.convert(wanted, Scalar::Bool), self.add(sums, difference));
            self.select(counts, added, sums)
        })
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

fn low_bits(width: u32) -> u64 {
    u64::MAX.checked_shr(64 - width).unwrap_or(0)
}
