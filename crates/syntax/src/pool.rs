//! Typed indices into the tree's pools.

use std::fmt;
use std::marker::PhantomData;

/// One node.
pub struct Id<T>(u32, PhantomData<T>);

/// Nodes that lie side by side.
pub struct List<T> {
    start: u32,
    length: u32,
    node: PhantomData<T>,
}

impl<T> Id<T> {
    pub(crate) fn new(index: usize) -> Self {
        Id(index as u32, PhantomData)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl<T> List<T> {
    pub const EMPTY: Self = List { start: 0, length: 0, node: PhantomData };

    pub(crate) fn new(start: usize, length: usize) -> Self {
        List { start: start as u32, length: length as u32, node: PhantomData }
    }

    pub fn len(self) -> usize {
        self.length as usize
    }

    pub fn is_empty(self) -> bool {
        self.length == 0
    }

    /// The first `count` nodes.
    pub fn first(self, count: usize) -> Self {
        List::new(self.start as usize, count.min(self.len()))
    }

    pub(crate) fn range(self) -> std::ops::Range<usize> {
        self.start as usize..(self.start + self.length) as usize
    }
}

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}

impl<T> fmt::Debug for Id<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "#{}", self.0)
    }
}

impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for List<T> {}

impl<T> fmt::Debug for List<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "#{:?}", self.range())
    }
}

pub(crate) trait Holds<T> {
    fn pool(&mut self) -> &mut Vec<T>;
}
