//! Interned text.

use rustc_hash::FxHashMap;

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

pub struct Interner {
    symbols: FxHashMap<Box<str>, Symbol>,
    texts: Vec<Box<str>>,
}

impl Default for Interner {
    fn default() -> Self {
        let mut interner = Interner { symbols: FxHashMap::default(), texts: Vec::new() };
        interner.intern("");
        interner
    }
}

impl Interner {
    pub fn intern(&mut self, text: &str) -> Symbol {
        self.lookup(text).unwrap_or_else(|| {
            let symbol = Symbol(self.texts.len() as u32);
            self.texts.push(text.into());
            self.symbols.insert(text.into(), symbol);
            symbol
        })
    }

    pub fn lookup(&self, text: &str) -> Option<Symbol> {
        self.symbols.get(text).copied()
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        &self.texts[symbol.index()]
    }

    /// One more than the largest symbol's index.
    pub fn count(&self) -> usize {
        self.texts.len()
    }
}
