//! LLVM's bitstream: nested blocks of records, packed into little-endian words.

const END_BLOCK: u32 = 0;
const ENTER_BLOCK: u32 = 1;
const DEFINE_ABBREVIATION: u32 = 2;
const UNABBREVIATED_RECORD: u32 = 3;
/// The only abbreviation, in the blocks that define it.
const TEXT_RECORD: u32 = 4;

/// The width of abbreviation ids in a block with no abbreviation, and at the top level.
const PLAIN_ID_WIDTH: u32 = 2;

pub(crate) struct Stream {
    /// Longer than what has been written, so that a whole word can always be stored.
    bytes: Vec<u8>,
    /// How many bytes are complete, and the bits of the next.
    length: usize,
    pending: u64,
    pending_bits: u32,
    id_width: u32,
}

impl Stream {
    pub fn with_capacity(bytes: usize) -> Stream {
        Stream { bytes: vec![0; bytes], length: 0, pending: 0, pending_bits: 0, id_width: PLAIN_ID_WIDTH }
    }

    /// Writes up to 56 bits. It always stores a word, since a branch on whether one is full would be mispredicted.
    #[inline(always)]
    pub fn fixed(&mut self, value: impl Into<u64>, width: u32) {
        let (word, bits) = (self.pending | value.into() << self.pending_bits, self.pending_bits + width);
        match self.bytes.get_mut(self.length..self.length + 8) {
            Some(room) => room.copy_from_slice(&word.to_le_bytes()),
            None => self.grow_for(word),
        }
        self.length += bits as usize / 8;
        (self.pending, self.pending_bits) = (word >> (bits & !7), bits % 8);
    }

    #[cold]
    fn grow_for(&mut self, word: u64) {
        self.bytes.truncate(self.length);
        self.bytes.extend(word.to_le_bytes());
        self.bytes.resize(2 * self.bytes.len(), 0);
    }

    #[inline(never)]
    fn variable(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            self.fixed(value & (more - 1) | more, width);
            value >>= width - 1;
        }
        self.fixed(value, width);
    }

    fn align(&mut self) {
        let used = 8 * (self.length % 4) as u32 + self.pending_bits;
        self.fixed(0u32, (32 - used) % 32);
    }

    pub fn block(&mut self, id: u32, contents: impl FnOnce(&mut Stream)) {
        self.block_with_ids(id, PLAIN_ID_WIDTH, contents);
    }

    /// A block in which [`Stream::text`] writes records with this code.
    pub fn block_with_texts(&mut self, id: u32, code: u32, contents: impl FnOnce(&mut Stream)) {
        const OPERAND_KINDS: u64 = 3;
        const LITERAL: u32 = 1;
        const FIXED: u32 = 1 << 1;
        const ARRAY: u32 = 3 << 1;
        self.block_with_ids(id, PLAIN_ID_WIDTH + 1, |stream| {
            stream.fixed(DEFINE_ABBREVIATION, stream.id_width);
            stream.variable(OPERAND_KINDS, 5);
            stream.fixed(LITERAL, 1);
            stream.variable(code.into(), 8);
            stream.fixed(ARRAY, 4);
            stream.fixed(FIXED, 4);
            stream.variable(u8::BITS.into(), 5);
            contents(stream);
        });
    }

    fn block_with_ids(&mut self, id: u32, id_width: u32, contents: impl FnOnce(&mut Stream)) {
        self.fixed(ENTER_BLOCK, self.id_width);
        self.variable(id.into(), 8);
        self.variable(id_width.into(), 4);
        self.align();
        self.fixed(0u32, 32);
        let (start, outer_width) = (self.length, std::mem::replace(&mut self.id_width, id_width));
        contents(self);
        self.fixed(END_BLOCK, id_width);
        self.align();
        self.id_width = outer_width;
        let words = ((self.length - start) / 4) as u32;
        self.bytes[start - 4..start].copy_from_slice(&words.to_le_bytes());
    }

    pub fn text(&mut self, text: &[u8]) {
        self.fixed(TEXT_RECORD, self.id_width);
        self.operand(text.len() as u64);
        let (words, rest) = text.as_chunks();
        words.iter().for_each(|&word| self.fixed(u32::from_le_bytes(word), 32));
        rest.iter().for_each(|&byte| self.fixed(byte, 8));
    }

    /// Starts a record, which exactly `operands` calls of [`Stream::operand`] complete.
    #[inline(always)]
    pub fn start_record(&mut self, code: u32, operands: usize) {
        let (code, code_width) = chunks(code);
        self.fixed(UNABBREVIATED_RECORD | code << self.id_width, self.id_width + code_width);
        self.operand(operands as u64);
    }

    #[inline(always)]
    pub fn operand(&mut self, value: impl Into<u64>) {
        let value = value.into();
        if value >= 1 << 15 {
            return self.variable(value, 6);
        }
        let (bits, width) = chunks(value as u32);
        self.fixed(bits, width);
    }

    pub fn record(&mut self, code: u32, operands: &[u32]) {
        self.record_with_tail(code, operands, std::iter::empty::<u32>());
    }

    pub fn record_with_tail(&mut self, code: u32, head: &[u32], tail: impl ExactSizeIterator<Item: Into<u64>>) {
        self.start_record(code, head.len() + tail.len());
        head.iter().for_each(|&operand| self.operand(operand));
        tail.for_each(|operand| self.operand(operand));
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.bytes.truncate(self.length);
        self.bytes
    }
}

/// A value of up to 15 bits in chunks of six, and their width. A loop's length would be mispredicted.
#[inline(always)]
fn chunks(value: u32) -> (u32, u32) {
    let (second, third) = (u32::from(value >= 1 << 5), u32::from(value >= 1 << 10));
    let spread = value & 0x1f | (value & 0x3e0) << 1 | (value & 0x7c00) << 2;
    (spread | second << 5 | third << 11, 6 * (1 + second + third))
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
        let mut stream = Stream::with_capacity(0);
        stream.variable(27, 4);
        stream.align();
        assert_eq!(stream.finish(), [0b0011_1011, 0, 0, 0]);
    }

    #[test]
    fn operands_are_variable_width_values_of_six_bits() {
        let (mut operands, mut values) = (Stream::with_capacity(0), Stream::with_capacity(0));
        for value in (0..1 << 16).chain([u64::MAX]) {
            operands.operand(value);
            values.variable(value, 6);
        }
        assert!(operands.finish() == values.finish());
    }

    #[test]
    fn a_block_records_its_length_in_words() {
        let mut stream = Stream::with_capacity(0);
        stream.block(8, |stream| stream.record(1, &[1]));
        assert_eq!(stream.finish(), [0x21, 0x08, 0, 0, 1, 0, 0, 0, 0x07, 0x41, 0, 0]);
    }

    #[test]
    fn signs_go_in_the_lowest_bit() {
        assert_eq!([signed(0), signed(3), signed(-3), signed(i64::MIN)], [0, 6, 7, 1]);
    }
}
