//! Lists and maps that can go back to what they were at a mark.
//!
//! The next compilation mostly starts with the same declarations. Undoing the rest costs far less than checking those again,
//! or than keeping a copy from each place at which a file might part from this one.

use std::hash::Hash;
use std::ops::{Deref, DerefMut, Index, IndexMut};
use std::slice::SliceIndex;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) trait Rewind {
    fn mark(&mut self);

    /// Goes back to a mark, counted from zero, and forgets the later ones.
    fn rewind(&mut self, mark: usize);
}

/// Implements [`Rewind`] field by field. Those after `except` are the same at every mark, or may as well be.
macro_rules! rewinds {
    ($name:ident: $($field:ident),* $(; except $($other:ident),*)?) => {
        impl $crate::journal::Rewind for $name {
            fn mark(&mut self) {
                let $name { $($field,)* $($($other: _,)*)? } = self;
                $($crate::journal::Rewind::mark($field);)*
            }

            fn rewind(&mut self, mark: usize) {
                $($crate::journal::Rewind::rewind(&mut self.$field, mark);)*
            }
        }
    };
}
pub(crate) use rewinds;

/// A list that only grows.
#[derive(Clone, Debug)]
pub struct Journal<T> {
    items: Vec<T>,
    /// The length at the last mark. What came since needs no original.
    marked: usize,
    /// The length at each mark, and how many originals there were.
    marks: Vec<(usize, usize)>,
    originals: Vec<(usize, T)>,
    /// The items that are costly to copy, and have an original since the last mark.
    copied: FxHashSet<usize>,
}

impl<T> Default for Journal<T> {
    fn default() -> Self {
        Journal::from(Vec::new())
    }
}

impl<T> From<Vec<T>> for Journal<T> {
    fn from(items: Vec<T>) -> Self {
        Journal { items, marked: 0, marks: Vec::new(), originals: Vec::new(), copied: FxHashSet::default() }
    }
}

impl<T> Journal<T> {
    #[inline(always)]
    pub(crate) fn push(&mut self, item: T) {
        self.items.push(item);
    }

    #[inline]
    pub(crate) fn extend(&mut self, items: impl IntoIterator<Item = T>) {
        self.items.extend(items);
    }

    /// Without what its items point to.
    pub(crate) fn bytes(&self) -> usize {
        self.items.capacity() * size_of::<T>() + self.originals.capacity() * size_of::<(usize, T)>()
    }
}

impl<T> Rewind for Journal<T> {
    fn mark(&mut self) {
        self.marked = self.items.len();
        self.marks.push((self.marked, self.originals.len()));
        self.copied.clear();
    }

    fn rewind(&mut self, mark: usize) {
        let (length, originals) = self.marks[mark];
        self.originals.drain(originals..).rev().for_each(|(index, original)| self.items[index] = original);
        self.items.truncate(length);
        self.marks.truncate(mark + 1);
        self.marked = length;
        self.copied.clear();
    }
}

impl<T> Deref for Journal<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<'a, T> IntoIterator for &'a Journal<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.items.iter()
    }
}

impl<T, I: SliceIndex<[T]>> Index<I> for Journal<T> {
    type Output = I::Output;

    #[inline(always)]
    fn index(&self, index: I) -> &I::Output {
        &self.items[index]
    }
}

impl<T: Clone> IndexMut<usize> for Journal<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        #[cold]
        fn keep_original<T: Clone>(journal: &mut Journal<T>, index: usize) {
            if !std::mem::needs_drop::<T>() || journal.copied.insert(index) {
                journal.originals.push((index, journal.items[index].clone()));
            }
        }
        if index < self.marked {
            keep_original(self, index);
        }
        &mut self.items[index]
    }
}

#[derive(Clone)]
pub(crate) struct JournalMap<K, V> {
    entries: FxHashMap<K, V>,
    /// How many originals there were at each mark.
    marks: Vec<usize>,
    originals: Vec<(K, Option<V>)>,
    /// The keys whose values have been copied since the last mark.
    copied: FxHashSet<K>,
}

impl<K, V> Default for JournalMap<K, V> {
    fn default() -> Self {
        let (entries, marks, originals, copied) = Default::default();
        JournalMap { entries, marks, originals, copied }
    }
}

impl<K: Clone + Eq + Hash, V> JournalMap<K, V> {
    /// Says whether the key is new.
    pub fn insert(&mut self, key: K, value: V) -> bool {
        let original = self.entries.insert(key.clone(), value);
        let is_new = original.is_none();
        self.originals.extend((!self.marks.is_empty()).then_some((key, original)));
        is_new
    }

    pub fn remove(&mut self, key: K) {
        let original = self.entries.remove(&key);
        self.originals.extend((!self.marks.is_empty()).then_some((key, original)));
    }

    /// The value, which is the default if there was none.
    pub fn value_mut(&mut self, key: K) -> &mut V
    where
        V: Clone + Default,
    {
        if !self.marks.is_empty() && self.copied.insert(key.clone()) {
            self.originals.push((key.clone(), self.entries.get(&key).cloned()));
        }
        self.entries.entry(key).or_default()
    }
}

impl<K: Eq + Hash, V> Rewind for JournalMap<K, V> {
    fn mark(&mut self) {
        self.marks.push(self.originals.len());
        self.copied.clear();
    }

    fn rewind(&mut self, mark: usize) {
        for (key, original) in self.originals.drain(self.marks[mark]..).rev() {
            match original {
                Some(value) => self.entries.insert(key, value),
                None => self.entries.remove(&key),
            };
        }
        self.marks.truncate(mark + 1);
        self.copied.clear();
    }
}

impl<K, V> Deref for JournalMap<K, V> {
    type Target = FxHashMap<K, V>;

    fn deref(&self) -> &FxHashMap<K, V> {
        &self.entries
    }
}

/// A value so small that each mark keeps a copy.
#[derive(Clone, Default)]
pub(crate) struct Copied<T> {
    now: T,
    marks: Vec<T>,
}

impl<T> Copied<T> {
    pub fn new(now: T) -> Copied<T> {
        Copied { now, marks: Vec::new() }
    }

    pub fn at_marks(&self) -> &[T] {
        &self.marks
    }
}

impl<T: Clone> Rewind for Copied<T> {
    fn mark(&mut self) {
        self.marks.push(self.now.clone());
    }

    fn rewind(&mut self, mark: usize) {
        self.marks.truncate(mark + 1);
        self.now = self.marks[mark].clone();
    }
}

impl<T> Deref for Copied<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.now
    }
}

impl<T> DerefMut for Copied<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.now
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_goes_back_to_each_mark() {
        let mut list = Journal::from(vec![vec![1], vec![2]]);
        list.mark();
        list.push(vec![3]);
        list[0].push(10);
        list[0].push(11);
        list.mark();
        list[0].clear();
        list[2].push(30);
        list.push(vec![4]);
        list.rewind(1);
        assert_eq!(*list, [vec![1, 10, 11], vec![2], vec![3]]);
        list[0].push(12);
        list.rewind(0);
        assert_eq!(*list, [[1], [2]]);
    }

    #[test]
    fn a_map_goes_back_to_each_mark() {
        let mut map = JournalMap::default();
        map.insert('a', 1);
        map.mark();
        *map.value_mut('a') += 1;
        *map.value_mut('b') += 5;
        map.mark();
        map.remove('a');
        map.insert('b', 7);
        *map.value_mut('b') += 1;
        map.rewind(1);
        assert_eq!(*map, FxHashMap::from_iter([('a', 2), ('b', 5)]));
        map.rewind(0);
        assert_eq!(*map, FxHashMap::from_iter([('a', 1)]));
    }
}
