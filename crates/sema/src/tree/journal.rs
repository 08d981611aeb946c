//! A list that can be lent to a later compilation, and put back as it was.

use std::ops::{Deref, Index, IndexMut};
use std::slice::SliceIndex;

use rustc_hash::FxHashMap;

/// Undoing what a compilation added to the shared declarations costs far less than copying them for it.
#[derive(Debug)]
pub struct Journal<T> {
    items: Vec<T>,
    /// How many items it was lent with, and what those of them were that have been changed since.
    lent: usize,
    originals: FxHashMap<usize, T>,
}

impl<T> Default for Journal<T> {
    fn default() -> Self {
        Journal::from(Vec::new())
    }
}

impl<T> From<Vec<T>> for Journal<T> {
    fn from(items: Vec<T>) -> Self {
        Journal { items, lent: 0, originals: FxHashMap::default() }
    }
}

/// The copy is no loan.
impl<T: Clone> Clone for Journal<T> {
    fn clone(&self) -> Self {
        Journal::from(self.items.clone())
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

    /// Leaves this one empty.
    pub(crate) fn lend(&mut self) -> Journal<T> {
        Journal { lent: self.items.len(), ..Journal::from(std::mem::take(&mut self.items)) }
    }

    /// A loan as it was when it was lent.
    pub(crate) fn undone(mut self) -> Journal<T> {
        self.items.truncate(self.lent);
        self.originals.into_iter().for_each(|(index, original)| self.items[index] = original);
        Journal::from(self.items)
    }

    /// Without what its items point to.
    pub(crate) fn bytes(&self) -> usize {
        self.items.capacity() * size_of::<T>()
    }

    #[cold]
    fn keep_original(&mut self, index: usize)
    where
        T: Clone,
    {
        self.originals.entry(index).or_insert_with(|| self.items[index].clone());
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
        if index < self.lent {
            self.keep_original(index);
        }
        &mut self.items[index]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loan_comes_back_as_it_was() {
        let mut loan = Journal::from(vec![1, 2, 3]).lend();
        loan.push(4);
        for (index, item) in [(1, 20), (3, 40), (1, 21)] {
            loan[index] = item;
        }
        assert_eq!(*loan, [1, 21, 3, 40]);
        assert_eq!(*loan.undone(), [1, 2, 3]);
    }
}
