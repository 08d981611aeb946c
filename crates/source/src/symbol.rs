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

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Every distinct spelling, stored once in one buffer.
pub struct Interner {
    buffer: String,
    /// Symbol `n` is `buffer[bounds[n]..bounds[n + 1]]`.
    bounds: Vec<u32>,
    /// Part of the hash is kept, so that growing the table reads no text.
    table: HashTable<(Symbol, u32)>,
}

impl Default for Interner {
    fn default() -> Self {
        let mut interner = Interner { buffer: String::new(), bounds: vec![0], table: HashTable::with_capacity(800) };
        interner.intern("");
        interner
    }
}

fn short_hash(text: &str) -> u32 {
    let mut hasher = FxHasher::default();
    hasher.write(text.as_bytes());
    hasher.finish() as u32
}

/// The table takes its bucket from the low bits and its tag from the high ones.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Interner {
    #[inline]
    pub fn intern(&mut self, text: &str) -> Symbol {
        let hash = short_hash(text);
        self.find(text, hash).unwrap_or_else(|| self.insert(text, hash))
    }

    pub fn lookup(&self, text: &str) -> Option<Symbol> {
        self.find(text, short_hash(text))
    }

    #[inline]
    pub fn text(&self, symbol: Symbol) -> &str {
        &self.buffer[self.range(symbol)]
    }

    /// One more than the largest symbol's index.
    pub fn count(&self) -> usize {
        self.bounds.len() - 1
    }

    #[inline]
    fn range(&self, symbol: Symbol) -> std::ops::Range<usize> {
        self.bounds[symbol.index()] as usize..self.bounds[symbol.index() + 1] as usize
    }

    #[inline]
    fn find(&self, text: &str, hash: u32) -> Option<Symbol> {
        let matches = |&(symbol, _): &(Symbol, u32)| &self.buffer.as_bytes()[self.range(symbol)] == text.as_bytes();
        self.table.find(widen(hash), matches).map(|entry| entry.0)
    }

    fn insert(&mut self, text: &str, hash: u32) -> Symbol {
        let symbol = Symbol(self.count() as u32);
        self.buffer.push_str(text);
        self.bounds.push(self.buffer.len() as u32);
        self.table.insert_unique(widen(hash), (symbol, hash), |entry| widen(entry.1));
        symbol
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
}
