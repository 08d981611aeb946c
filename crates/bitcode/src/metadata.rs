//! A module's metadata, laid end to end so that an item takes no allocation of its own.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::{Metadata, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Item<'a> {
    Text(&'a [u8]),
    Value(Value),
    Node(&'a [Metadata]),
    Distinct(&'a [Metadata]),
    Debug { code: u32, fields: &'a [u64] },
}

#[derive(Clone)]
enum Stored {
    Text(Range<usize>),
    Value(Value),
    Node(Range<usize>),
    Distinct(Range<usize>),
    Debug { code: u32, fields: Range<usize> },
}

#[derive(Clone)]
pub(crate) struct Table {
    items: Vec<Stored>,
    texts: Vec<u8>,
    operands: Vec<Metadata>,
    fields: Vec<u64>,
    /// With each item's hash, so that growing the table reads no item.
    known: HashTable<(u64, Metadata)>,
}

fn append<T: Copy>(all: &mut Vec<T>, more: &[T]) -> Range<usize> {
    all.extend_from_slice(more);
    all.len() - more.len()..all.len()
}

impl Table {
    /// With room for what even a small shader has.
    pub fn new() -> Table {
        const ITEMS: usize = 112;
        Table {
            items: Vec::with_capacity(ITEMS),
            texts: Vec::with_capacity(4 * ITEMS),
            operands: Vec::with_capacity(4 * ITEMS),
            fields: Vec::new(),
            known: HashTable::with_capacity(ITEMS),
        }
    }

    pub fn count(&self) -> u32 {
        self.items.len() as u32
    }

    /// About how much bitcode it makes.
    pub fn likely_bytes(&self) -> usize {
        self.texts.len() + 2 * (self.operands.len() + self.fields.len()) + 5 * self.items.len()
    }

    pub fn items(&self) -> impl Iterator<Item = Item<'_>> {
        self.items.iter().map(|stored| self.read(stored))
    }

    #[inline]
    fn read(&self, stored: &Stored) -> Item<'_> {
        match stored.clone() {
            Stored::Text(range) => Item::Text(&self.texts[range]),
            Stored::Value(value) => Item::Value(value),
            Stored::Node(range) => Item::Node(&self.operands[range]),
            Stored::Distinct(range) => Item::Distinct(&self.operands[range]),
            Stored::Debug { code, fields } => Item::Debug { code, fields: &self.fields[fields] },
        }
    }

    #[inline]
    fn store(&mut self, item: Item) -> Stored {
        match item {
            Item::Text(text) => Stored::Text(append(&mut self.texts, text)),
            Item::Value(value) => Stored::Value(value),
            Item::Node(operands) => Stored::Node(append(&mut self.operands, operands)),
            Item::Distinct(operands) => Stored::Distinct(append(&mut self.operands, operands)),
            Item::Debug { code, fields } => Stored::Debug { code, fields: append(&mut self.fields, fields) },
        }
    }

    /// Adds an item that no later one is taken for.
    pub fn add(&mut self, item: Item) -> Metadata {
        let stored = self.store(item);
        self.items.push(stored);
        Metadata(self.count())
    }

    pub fn replace(&mut self, added: Metadata, item: Item) {
        self.items[added.0 as usize - 1] = self.store(item);
    }

    #[inline]
    pub fn intern(&mut self, item: Item) -> Metadata {
        let hash = FxBuildHasher.hash_one(item);
        let is_same =
            |&(other, known): &(u64, Metadata)| other == hash && self.read(&self.items[known.0 as usize - 1]) == item;
        if let Some(&(_, known)) = self.known.find(hash, is_same) {
            return known;
        }
        let added = self.add(item);
        self.known.insert_unique(hash, (hash, added), |&(hash, _)| hash);
        added
    }
}
