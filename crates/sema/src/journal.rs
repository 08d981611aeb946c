//! Lists and maps that can go back to what they were at a mark.
//!
//! The next compilation mostly starts with the same declarations. Undoing the rest costs far less than checking those again,
//! or than keeping a copy from each place at which a file might part from this one.

use std::hash::Hash;
use std::ops::{Deref, DerefMut, Index, IndexMut};
use std::slice::SliceIndex;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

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
}

impl<K, V> Default for JournalMap<K, V> {
    fn default() -> Self {
        let (entries, marks, originals) = Default::default();
        JournalMap { entries, marks, originals }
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
}

impl<K: Eq + Hash, V> Rewind for JournalMap<K, V> {
    fn mark(&mut self) {
        self.marks.push(self.originals.len());
    }

    fn rewind(&mut self, mark: usize) {
        for (key, original) in self.originals.drain(self.marks[mark]..).rev() {
            match original {
                Some(value) => self.entries.insert(key, value),
                None => self.entries.remove(&key),
            };
        }
        self.marks.truncate(mark + 1);
    }
}

impl<K, V> Deref for JournalMap<K, V> {
    type Target = FxHashMap<K, V>;

    fn deref(&self) -> &FxHashMap<K, V> {
        &self.entries
    }
}

/// Numbered lists that only grow. In a [`Journal`], a long one would be copied after every mark.
#[derive(Clone)]
pub(crate) struct Lists<T> {
    lists: Vec<SmallVec<[T; 2]>>,
    /// The list of each item, in the order in which they came.
    pushes: Vec<u32>,
    /// How many lists and items there were at each mark.
    marks: Vec<(usize, usize)>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Lists { lists: Vec::new(), pushes: Vec::new(), marks: Vec::new() }
    }
}

impl<T> Lists<T> {
    pub fn add_list(&mut self) -> u32 {
        self.lists.push(SmallVec::new());
        self.lists.len() as u32 - 1
    }

    pub fn push(&mut self, list: u32, item: T) {
        self.lists[list as usize].push(item);
        self.pushes.push(list);
    }
}

impl<T> Index<u32> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: u32) -> &[T] {
        &self.lists[list as usize]
    }
}

impl<T> Rewind for Lists<T> {
    fn mark(&mut self) {
        self.marks.push((self.lists.len(), self.pushes.len()));
    }

    fn rewind(&mut self, mark: usize) {
        let (lists, pushes) = self.marks[mark];
        self.pushes.drain(pushes..).for_each(|list| _ = self.lists[list as usize].pop());
        self.lists.truncate(lists);
        self.marks.truncate(mark + 1);
    }
}

/// A list for each key.
#[derive(Clone)]
pub(crate) struct ListMap<K, T> {
    numbers: JournalMap<K, u32>,
    lists: Lists<T>,
}

impl<K, T> Default for ListMap<K, T> {
    fn default() -> Self {
        ListMap { numbers: JournalMap::default(), lists: Lists::default() }
    }
}

impl<K: Clone + Eq + Hash, T> ListMap<K, T> {
    pub fn push(&mut self, key: K, item: T) {
        let list = self.numbers.get(&key).copied().unwrap_or_else(|| {
            let list = self.lists.add_list();
            self.numbers.insert(key, list);
            list
        });
        self.lists.push(list, item);
    }

    pub fn of(&self, key: K) -> &[T] {
        self.numbers.get(&key).map_or(&[], |&list| &self.lists[list])
    }
}

impl<K: Eq + Hash, T> Rewind for ListMap<K, T> {
    fn mark(&mut self) {
        self.numbers.mark();
        self.lists.mark();
    }

    fn rewind(&mut self, mark: usize) {
        self.numbers.rewind(mark);
        self.lists.rewind(mark);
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
    fn keyed_lists_go_back_to_each_mark() {
        let mut lists = ListMap::default();
        lists.push('a', 1);
        lists.mark();
        lists.push('b', 2);
        lists.push('a', 3);
        lists.mark();
        lists.push('b', 4);
        lists.rewind(1);
        assert_eq!((lists.of('a'), lists.of('b')), (&[1, 3][..], &[2][..]));
        lists.rewind(0);
        lists.push('c', 5);
        assert_eq!([lists.of('a'), lists.of('b'), lists.of('c')], [&[1][..], &[], &[5]]);
    }

    #[test]
    fn a_map_goes_back_to_each_mark() {
        let mut map = JournalMap::default();
        map.insert('a', 1);
        map.mark();
        map.insert('a', 2);
        map.insert('b', 5);
        map.mark();
        map.remove('a');
        map.insert('b', 7);
        map.insert('b', 8);
        map.rewind(1);
        assert_eq!(*map, FxHashMap::from_iter([('a', 2), ('b', 5)]));
        map.rewind(0);
        assert_eq!(*map, FxHashMap::from_iter([('a', 1)]));
    }
}
