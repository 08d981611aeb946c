//! Interned text.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

/// The spelling of a token. Symbols are numbered densely from zero, so they can index a side table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(u32);

impl Symbol {
    /// The empty string.
    pub const EMPTY: Symbol = Symbol(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Every distinct spelling, stored once in one buffer.
pub struct Interner {
    buffer: String,
    /// Symbol `n` is `buffer[bounds[n]..bounds[n + 1]]`.
    bounds: Vec<u32>,
    /// Each symbol's key, with its hash, so that the table can grow without reading any text.
    keys: Vec<(Key, u32)>,
    /// An open-addressed table, of a power of two slots. It is so sparse that the first slot nearly always decides.
    slots: Vec<Symbol>,
}

/// A text's length and, if it has up to [`Key::EXACT`] bytes, all of them with zeros after. Otherwise its two ends.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Key {
    head: u64,
    tail: u64,
    length: u32,
}

impl Key {
    const EXACT: usize = 16;

    #[inline]
    fn new(bytes: &[u8]) -> Key {
        let length = bytes.len();
        let (head, tail) = if let (Some(&head), Some(&tail)) = (bytes.first_chunk(), bytes.last_chunk()) {
            let overlap = 8 * Key::EXACT.saturating_sub(length) as u32;
            (u64::from_le_bytes(head), u64::from_le_bytes(tail).unbounded_shr(overlap))
        } else if let (Some(&head), Some(&tail)) = (bytes.first_chunk(), bytes.last_chunk()) {
            (u64::from(u32::from_le_bytes(head)) | u64::from(u32::from_le_bytes(tail)) << (8 * (length - 4)), 0)
        } else if length > 0 {
            let placed = |index: usize| u64::from(bytes[index]) << (8 * index);
            (placed(0) | placed(length / 2) | placed(length - 1), 0)
        } else {
            (0, 0)
        };
        Key { head, tail, length: length as u32 }
    }

    /// The key of the first `length` bytes.
    #[inline(always)]
    fn of_start(bytes: [u8; Key::EXACT], length: usize) -> Key {
        static MASKS: [u128; Key::EXACT + 1] = {
            let mut masks = [0; Key::EXACT + 1];
            let mut length = 1;
            while length <= Key::EXACT {
                masks[length] = masks[length - 1] << 8 | 0xff;
                length += 1;
            }
            masks
        };
        let kept = u128::from_le_bytes(bytes) & MASKS[length];
        Key { head: kept as u64, tail: (kept >> 64) as u64, length: length as u32 }
    }

    /// Reads `bytes` only if they are more than the key holds.
    #[inline]
    fn hash(self, bytes: &[u8]) -> u32 {
        if bytes.len() > Key::EXACT {
            return FxBuildHasher.hash_one(bytes) as u32;
        }
        // A folded product lets every bit of both ends reach the low bits, which choose the slot.
        let product = u128::from(self.head ^ 0x243f_6a88_85a3_08d3) * u128::from(self.tail ^ 0x9319_8a2e_0370_7344);
        let folded = product as u64 ^ (product >> 64) as u64;
        (folded ^ folded >> 32) as u32
    }
}

/// The least number of slots for each symbol.
const SPARSENESS: usize = 4;
const FREE: Symbol = Symbol(u32::MAX);

impl Default for Interner {
    fn default() -> Self {
        let mut interner = Interner { buffer: String::new(), bounds: vec![0], keys: Vec::new(), slots: Vec::new() };
        interner.reserve(500);
        interner.intern("");
        interner
    }
}

#[inline]
fn range(bounds: &[u32], symbol: Symbol) -> std::ops::Range<usize> {
    bounds[symbol.index()] as usize..bounds[symbol.index() + 1] as usize
}

impl Interner {
    #[inline]
    pub fn intern(&mut self, text: &str) -> Symbol {
        let key = Key::new(text.as_bytes());
        let hash = key.hash(text.as_bytes());
        self.find(text, key, hash).unwrap_or_else(|| self.insert(text, key, hash))
    }

    /// Interns `length` bytes of `text` from `start`. For short ones, no branch depends on the length.
    #[inline(always)]
    pub fn intern_part(&mut self, text: &str, start: usize, length: usize) -> Symbol {
        if length <= Key::EXACT
            && let Some(&bytes) = text.as_bytes()[start..].first_chunk()
        {
            let key = Key::of_start(bytes, length);
            let symbol = self.slots[key.hash(&[]) as usize & (self.slots.len() - 1)];
            if self.keys.get(symbol.index()).is_some_and(|known| known.0 == key) {
                return symbol;
            }
        }
        self.intern_slowly(&text[start..start + length])
    }

    #[inline(never)]
    fn intern_slowly(&mut self, text: &str) -> Symbol {
        self.intern(text)
    }

    #[inline]
    pub fn lookup(&self, text: &str) -> Option<Symbol> {
        let key = Key::new(text.as_bytes());
        self.find(text, key, key.hash(text.as_bytes()))
    }

    #[inline(always)]
    fn find(&self, text: &str, key: Key, hash: u32) -> Option<Symbol> {
        let mut at = hash as usize;
        loop {
            let symbol = self.slots[at & (self.slots.len() - 1)];
            if self.keys.get(symbol.index())?.0 == key && (text.len() <= Key::EXACT || self.text(symbol) == text) {
                return Some(symbol);
            }
            at += 1;
        }
    }

    #[inline]
    pub fn text(&self, symbol: Symbol) -> &str {
        &self.buffer[range(&self.bounds, symbol)]
    }

    /// One more than the largest symbol's index.
    pub fn count(&self) -> usize {
        self.bounds.len() - 1
    }

    #[inline(never)]
    fn insert(&mut self, text: &str, key: Key, hash: u32) -> Symbol {
        if self.count() * SPARSENESS >= self.slots.len() {
            self.reserve(self.count());
        }
        let symbol = Symbol(self.count() as u32);
        self.buffer.push_str(text);
        self.bounds.push(self.buffer.len() as u32);
        self.keys.push((key, hash));
        self.place(symbol, hash);
        symbol
    }

    fn place(&mut self, symbol: Symbol, hash: u32) {
        let (mask, mut at) = (self.slots.len() - 1, hash as usize);
        while self.slots[at & mask] != FREE {
            at += 1;
        }
        self.slots[at & mask] = symbol;
    }

    pub fn reserve(&mut self, more: usize) {
        self.buffer.reserve(more * Key::EXACT);
        self.bounds.reserve(more);
        self.keys.reserve(more);
        self.slots = vec![FREE; ((self.count() + more) * SPARSENESS).next_power_of_two()];
        for index in 0..self.count() {
            self.place(Symbol(index as u32), self.keys[index].1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn symbols_are_dense_and_survive_growth() {
        let mut names = Interner::default();
        let symbols: Vec<_> = (0..5000).map(|n| names.intern(&format!("name{n}"))).collect();
        for (n, &symbol) in symbols.iter().enumerate() {
            assert_eq!(symbol.index(), n + 1);
            assert_eq!(names.lookup(&format!("name{n}")), Some(symbol));
            assert_eq!(names.text(symbol), format!("name{n}"));
        }
        assert_eq!(names.intern(""), Symbol::EMPTY);
        assert_eq!(names.lookup("absent"), None);
    }

    #[test]
    fn a_part_has_the_key_and_symbol_of_its_text() {
        let (mut names, text) = (Interner::default(), "the_quick_brown_fox_jumps_over");
        for length in 0..=Key::EXACT {
            let bytes = text.as_bytes();
            assert!(Key::of_start(*bytes.first_chunk().unwrap(), length) == Key::new(&bytes[..length]), "{length}");
        }
        for start in 0..text.len() {
            for end in start..=text.len() {
                let symbol = names.intern(&text[start..end]);
                assert_eq!(names.intern_part(text, start, end - start), symbol);
            }
        }
    }

    #[test]
    fn any_one_byte_tells_texts_apart() {
        let mut names = Interner::default();
        for length in 1..40 {
            for position in 0..=length {
                let text: String = (0..length).map(|index| if index == position { 'b' } else { 'a' }).collect();
                assert_eq!(names.count(), names.intern(&text).index(), "{text}");
            }
        }
    }
}
