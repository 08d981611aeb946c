//! Choices from a seeded generator.

use fastrand::Rng;

pub trait Choose {
    fn pick<T: Clone>(&mut self, options: &[T]) -> T;
    fn one_in(&mut self, count: usize) -> bool;
    /// `count` of the positions below `length`, all different.
    fn distinct(&mut self, length: usize, count: usize) -> Vec<usize>;
}

impl Choose for Rng {
    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.usize(..options.len())].clone()
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.usize(..count) == 0
    }

    fn distinct(&mut self, length: usize, count: usize) -> Vec<usize> {
        let mut positions: Vec<usize> = (0..length).collect();
        self.shuffle(&mut positions);
        positions.truncate(count);
        positions
    }
}
