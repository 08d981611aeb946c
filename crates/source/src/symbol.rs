//! Interned text.

use std::hash::Hasher;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

/// The spelling of a token. Symbols are numbered densely from zero, so they can index a side table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(u32);

impl Symbol {
    /// The empty string.
    pub const EMPTY: Symbol = Symbol(0);

    /// The inverse of [`index`](Self::index).
    pub fn at(index: usize) -> Symbol {
        Symbol(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Every distinct spelling, stored once in one buffer.
pub struct Interner {
    buffer: String,
    /// Symbol `n` is `buffer[bounds[n]..bounds[n + 1]]`.
    bounds: Vec<u32>,
    table: HashTable<Entry>,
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
    fn hash(self, bytes: &[u8]) -> u64 {
        let mut hasher = FxHasher::default();
        if bytes.len() > Key::EXACT {
            hasher.write(bytes);
        } else {
            // A folded product lets every bit of both ends reach the low bits, which choose the bucket.
            let product = u128::from(self.head ^ 0x243f_6a88_85a3_08d3) * u128::from(self.tail ^ 0x9319_8a2e_0370_7344);
            hasher.write_u64(product as u64 ^ (product >> 64) as u64 ^ u64::from(self.length));
        }
        hasher.finish()
    }
}

/// A [`Key`] and its symbol, in three words.
struct Entry {
    head: u64,
    tail: u64,
    length: u32,
    symbol: Symbol,
}

impl Entry {
    fn hash(&self, buffer: &str, bounds: &[u32]) -> u64 {
        self.key().hash(&buffer.as_bytes()[range(bounds, self.symbol)])
    }

    #[inline]
    fn key(&self) -> Key {
        Key { head: self.head, tail: self.tail, length: self.length }
    }
}

impl Default for Interner {
    fn default() -> Self {
        let mut interner = Interner { buffer: String::new(), bounds: vec![0], table: HashTable::with_capacity(800) };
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
            && let key = Key::of_start(bytes, length)
            && let Some(entry) = self.table.find(key.hash(&[]), |entry| entry.key() == key)
        {
            return entry.symbol;
        }
        self.intern_new_or_long(&text[start..start + length])
    }

    #[inline(never)]
    fn intern_new_or_long(&mut self, text: &str) -> Symbol {
        self.intern(text)
    }

    #[inline]
    pub fn lookup(&self, text: &str) -> Option<Symbol> {
        let key = Key::new(text.as_bytes());
        self.find(text, key, key.hash(text.as_bytes()))
    }

    #[inline(always)]
    fn find(&self, text: &str, key: Key, hash: u64) -> Option<Symbol> {
        let matches =
            |entry: &Entry| entry.key() == key && (text.len() <= Key::EXACT || self.text(entry.symbol) == text);
        self.table.find(hash, matches).map(|entry| entry.symbol)
    }

    #[inline]
    pub fn text(&self, symbol: Symbol) -> &str {
        &self.buffer[range(&self.bounds, symbol)]
    }

    /// One more than the largest symbol's index.
    pub fn bytes(&self) -> usize {
        self.buffer.len()
    }

    pub fn count(&self) -> usize {
        self.bounds.len() - 1
    }

    #[inline(never)]
    fn insert(&mut self, text: &str, Key { head, tail, length }: Key, hash: u64) -> Symbol {
        let symbol = Symbol(self.count() as u32);
        self.buffer.push_str(text);
        self.bounds.push(self.buffer.len() as u32);
        let entry = Entry { head, tail, length, symbol };
        self.table.insert_unique(hash, entry, |entry| entry.hash(&self.buffer, &self.bounds));
        symbol
    }

    pub fn reserve(&mut self, more: usize) {
        self.bounds.reserve(more);
        self.buffer.reserve(more * Key::EXACT);
        self.table.reserve(more, |entry| entry.hash(&self.buffer, &self.bounds));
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
