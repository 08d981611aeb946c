//! LLVM's bitstream: nested blocks of records, packed into little-endian words.

const END_BLOCK: u32 = 0;
const ENTER_BLOCK: u32 = 1;
const UNABBREVIATED_RECORD: u32 = 3;

/// The width of abbreviation ids at the top level and in every block. No abbreviations are defined.
const ID_WIDTH: u32 = 2;

#[derive(Default)]
pub(crate) struct Stream {
    bytes: Vec<u8>,
    pending: u64,
    pending_bits: u32,
}

impl Stream {
    pub fn fixed(&mut self, value: u32, width: u32) {
        self.pending |= u64::from(value) << self.pending_bits;
        self.pending_bits += width;
        if self.pending_bits >= 32 {
            self.bytes.extend_from_slice(&(self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.pending_bits -= 32;
        }
    }

    fn variable(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            self.fixed((value & (more - 1) | more) as u32, width);
            value >>= width - 1;
        }
        self.fixed(value as u32, width);
    }

    fn align(&mut self) {
        if self.pending_bits > 0 {
            self.fixed(0, 32 - self.pending_bits);
        }
    }

    pub fn block(&mut self, id: u32, contents: impl FnOnce(&mut Stream)) {
        self.fixed(ENTER_BLOCK, ID_WIDTH);
        self.variable(id.into(), 8);
        self.variable(ID_WIDTH.into(), 4);
        self.align();
        self.fixed(0, 32);
        let start = self.bytes.len();
        contents(self);
        self.fixed(END_BLOCK, ID_WIDTH);
        self.align();
        let words = ((self.bytes.len() - start) / 4) as u32;
        self.bytes[start - 4..start].copy_from_slice(&words.to_le_bytes());
    }

    /// Starts a record, which exactly `operands` calls of [`Stream::operand`] complete.
    pub fn start_record(&mut self, code: u32, operands: usize) {
        self.fixed(UNABBREVIATED_RECORD, ID_WIDTH);
        self.variable(code.into(), 6);
        self.variable(operands as u64, 6);
    }

    #[inline]
    pub fn operand(&mut self, value: impl Into<u64>) {
        let value = value.into();
        if value >= 1 << 15 {
            return self.variable(value, 6);
        }
        // Up to three chunks are placed at once, since a loop's length would be mispredicted.
        let (value, second, third) = (value as u32, u32::from(value >= 1 << 5), u32::from(value >= 1 << 10));
        let chunks = value & 0x1f | (value & 0x3e0) << 1 | (value & 0x7c00) << 2;
        self.fixed(chunks | second << 5 | third << 11, 6 * (1 + second + third));
    }

    pub fn record(&mut self, code: u32, operands: &[u32]) {
        self.record_with_tail(code, operands, std::iter::empty::<u32>());
    }

    pub fn record_with_tail(&mut self, code: u32, head: &[u32], tail: impl ExactSizeIterator<Item: Into<u64>>) {
        self.start_record(code, head.len() + tail.len());
        head.iter().for_each(|&operand| self.operand(operand));
        tail.for_each(|operand| self.operand(operand));
    }

    pub fn finish(self) -> Vec<u8> {
        self.bytes
    }
}

/// LLVM's form of a signed operand: the magnitude, with the sign in the lowest bit.
pub(crate) fn signed(value: i64) -> u64 {
    value.unsigned_abs() << 1 | u64::from(value < 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variable_width_values_continue_in_the_top_bit() {
        let mut stream = Stream::default();
        stream.variable(27, 4);
        stream.align();
        assert_eq!(stream.finish(), [0b0011_1011, 0, 0, 0]);
    }

    #[test]
    fn operands_are_variable_width_values_of_six_bits() {
        let (mut operands, mut values) = (Stream::default(), Stream::default());
        for value in (0..1 << 16).chain([u64::MAX]) {
            operands.operand(value);
            values.variable(value, 6);
        }
        assert!(operands.finish() == values.finish());
    }

    #[test]
    fn a_block_records_its_length_in_words() {
        let mut stream = Stream::default();
        stream.block(8, |stream| stream.record(1, &[1]));
        assert_eq!(stream.finish(), [0x21, 0x08, 0, 0, 1, 0, 0, 0, 0x07, 0x41, 0, 0]);
    }

    #[test]
    fn signs_go_in_the_lowest_bit() {
        assert_eq!([signed(0), signed(3), signed(-3), signed(i64::MIN)], [0, 6, 7, 1]);
    }
}
