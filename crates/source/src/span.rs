//! Ranges of the source.

use std::fmt;
use std::hash::{Hash, Hasher};

const OFFSET_BITS: u32 = 29;
const LENGTH_BITS: u32 = 9;

/// The bytes of a token, and the macro expansion that put it there.
///
/// Every token, tree node and instruction has one, so it is packed into two words.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(C, packed(4))]
pub struct Span(u64);

impl Span {
    /// For what has no place in the source, such as a command-line flag.
    pub const NONE: Span = Span(0);
    /// The span of a longer token covers only this much of its start.
    pub const MAX_LENGTH: u32 = (1 << LENGTH_BITS) - 1;
    pub const MAX_EXPANSION: u32 = (1 << (u64::BITS - OFFSET_BITS - LENGTH_BITS)) - 1;

    /// A range outside any macro.
    #[inline(always)]
    pub fn new(offset: u32, length: u32) -> Span {
        debug_assert!(offset < 1 << OFFSET_BITS);
        Span(u64::from(offset) | u64::from(length.min(Span::MAX_LENGTH)) << OFFSET_BITS)
    }

    /// The empty range before a byte.
    pub fn at(offset: u32) -> Span {
        Span::new(offset, 0)
    }

    /// A byte offset among the compilation's files, which are in no order. Zero is nowhere.
    #[inline(always)]
    pub fn offset(self) -> u32 {
        self.0 as u32 & ((1 << OFFSET_BITS) - 1)
    }

    pub fn length(self) -> u32 {
        (self.0 >> OFFSET_BITS) as u32 & Span::MAX_LENGTH
    }

    pub fn end(self) -> u32 {
        self.offset() + self.length()
    }

    /// Zero outside macros.
    #[inline(always)]
    pub fn expansion(self) -> u32 {
        (self.0 >> (OFFSET_BITS + LENGTH_BITS)) as u32
    }

    /// The same bytes, as another expansion brought them.
    #[inline(always)]
    pub fn in_expansion(self, expansion: u32) -> Span {
        debug_assert!(expansion <= Span::MAX_EXPANSION);
        let range = self.0 & ((1 << (OFFSET_BITS + LENGTH_BITS)) - 1);
        Span(range | u64::from(expansion) << (OFFSET_BITS + LENGTH_BITS))
    }

    /// The same range in a file that starts `distance` bytes later.
    #[inline(always)]
    pub fn moved(self, distance: u32) -> Span {
        Span(self.0 + u64::from(distance))
    }
}

/// Nothing else in the compiler hashes 128 bits, so a hasher can tell the spans in a value from all the rest. It gets the
/// expansion in the upper half.
impl Hash for Span {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u128(u128::from(self.expansion()) << u64::BITS | u128::from(self.in_expansion(0).0));
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}..{}", self.offset(), self.end())?;
        if self.expansion() == 0 { Ok(()) } else { write!(formatter, " in expansion {}", self.expansion()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parts_do_not_disturb_each_other() {
        let span = Span::new(256 << 20, 70_000).in_expansion(Span::MAX_EXPANSION).moved(5);
        assert_eq!((span.offset(), span.length()), ((256 << 20) + 5, Span::MAX_LENGTH));
        assert_eq!(span.expansion(), Span::MAX_EXPANSION);
        assert_eq!(span.in_expansion(0), Span::new((256 << 20) + 5, Span::MAX_LENGTH));
    }
}
