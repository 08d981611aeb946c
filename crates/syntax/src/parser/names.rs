//! What the parser remembers of declared names.
//!
//! Names in blocks are scoped exactly. Namespaces and structs share one table, in which a name may have several
//! meanings at once; the parser then decides by the tokens that follow.

use super::Dialect;
use crate::keyword::Keyword;
use hlslc_source::{Interner, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltinName {
    None,
    Type,
    /// A type whose variables may be followed by the effects framework's block of state.
    StateType,

    TypeTemplate,
    FunctionTemplate,
}

pub(super) const VALUE: u8 = 1;
pub(super) const TYPE: u8 = 2;
pub(super) const TEMPLATE: u8 = 4;

#[derive(Clone, Copy, Default)]
struct Entry {
    /// Filled in on first sight.
    keyword: Option<Keyword>,
    builtin: u8,
    /// The meanings that any namespace or struct has declared.
    shared: u8,
    /// The meaning in the innermost block that declares the name, or zero.
    local: u8,
}

#[derive(Clone)]
pub(super) struct Names {
    entries: Vec<Entry>,
    shadowed: Vec<(Symbol, u8)>,
    /// Each change of [`Entry::shared`], with what it was before.
    declared: Vec<(Symbol, u8)>,
    dialect: Dialect,
}

impl Names {
    pub(super) fn new(dialect: Dialect) -> Self {
        Names { entries: Vec::new(), shadowed: Vec::new(), declared: Vec::new(), dialect }
    }

    pub(super) fn cover(&mut self, symbols: usize) {
        self.entries.resize(symbols, Entry::default());
    }

    pub(super) fn year(&self) -> u16 {
        self.dialect.year
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.entries)
    }

    #[inline(always)]
    pub(super) fn keyword(&mut self, symbol: Symbol, interner: &Interner) -> Keyword {
        match self.entries[symbol.index()].keyword {
            Some(keyword) => keyword,
            None => self.classify(symbol, interner.text(symbol)),
        }
    }

    #[cold]
    #[inline(never)]
    fn classify(&mut self, symbol: Symbol, text: &str) -> Keyword {
        let keyword = Keyword::of(text, self.dialect.year);
        let entry = &mut self.entries[symbol.index()];
        entry.keyword = Some(keyword);
        entry.builtin = match (self.dialect.builtin)(text) {
            BuiltinName::None => 0,
            BuiltinName::Type | BuiltinName::StateType => TYPE,
            BuiltinName::TypeTemplate => TYPE | TEMPLATE,
            BuiltinName::FunctionTemplate => TEMPLATE,
        };
        keyword
    }

    pub(super) fn has_state(&self, type_name: &str) -> bool {
        matches!((self.dialect.builtin)(type_name), BuiltinName::StateType | BuiltinName::TypeTemplate)
    }

    /// What a name may mean after `.` or `::`.
    pub(super) fn qualified(&self, symbol: Symbol) -> u8 {
        self.entries.get(symbol.index()).map_or(0, |entry| entry.shared | entry.builtin)
    }

    pub(super) fn unqualified(&self, symbol: Symbol) -> u8 {
        self.entries
            .get(symbol.index())
            .map_or(0, |entry| if entry.local != 0 { entry.local } else { entry.shared | entry.builtin })
    }

    pub(super) fn declare_shared(&mut self, symbol: Symbol, meaning: u8) {
        if let Some(entry) = self.entries.get_mut(symbol.index()).filter(|entry| meaning & !entry.shared != 0) {
            self.declared.push((symbol, entry.shared));
            entry.shared |= meaning;
        }
    }

    pub(super) fn declared_count(&self) -> usize {
        self.declared.len()
    }

    /// Goes back to a place between two namespace-level declarations.
    pub(super) fn keep_declared(&mut self, count: usize) {
        self.close_scope(0);
        self.declared.drain(count..).rev().for_each(|(symbol, earlier)| self.entries[symbol.index()].shared = earlier);
    }

    pub(super) fn declare_local(&mut self, symbol: Symbol, meaning: u8) {
        if let Some(entry) = self.entries.get_mut(symbol.index()) {
            self.shadowed.push((symbol, std::mem::replace(&mut entry.local, meaning)));
        }
    }

    pub(super) fn open_scope(&self) -> usize {
        self.shadowed.len()
    }

    pub(super) fn close_scope(&mut self, mark: usize) {
        for (symbol, meaning) in self.shadowed.drain(mark..).rev() {
            self.entries[symbol.index()].local = meaning;
        }
    }
}
