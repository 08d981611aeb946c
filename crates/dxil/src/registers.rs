//! First-fit allocation of the registers of one class.

use std::collections::BTreeMap;

/// The count of an array that has no end.
pub const UNBOUNDED: u32 = u32::MAX;

/// The last register of a range. It wraps for a library's resource that has no register yet, as the validator expects.
pub fn last_register(first: u32, count: u32) -> u32 {
    if count == UNBOUNDED { u32::MAX } else { first.wrapping_add(count).wrapping_sub(1) }
}

#[derive(Default)]
pub struct Registers {
    /// From a space and a first register to the last register and the owner. Ranges don't overlap.
    taken: BTreeMap<(u32, u32), (u32, usize)>,
    /// For each space, a register below which all are taken.
    frontier: BTreeMap<u32, u32>,
}

impl Registers {
    fn overlapping(&self, space: u32, first: u32, last: u32) -> Option<(u32, u32, usize)> {
        let (&(_, start), &(end, owner)) = self.taken.range((space, 0)..=(space, last)).next_back()?;
        (end >= first).then_some((start, end, owner))
    }

    /// Takes a range, or gives the owner of one that is in the way.
    pub fn take(&mut self, space: u32, first: u32, last: u32, owner: usize) -> Result<(), usize> {
        if let Some((_, _, other)) = self.overlapping(space, first, last) {
            return Err(other);
        }
        self.taken.insert((space, first), (last, owner));
        Ok(())
    }

    /// Keeps later allocations out of a range, whatever it overlaps.
    pub fn reserve(&mut self, space: u32, mut first: u32, mut last: u32, owner: usize) {
        while let Some((start, end, _)) = self.overlapping(space, first, last) {
            self.taken.remove(&(space, start));
            (first, last) = (first.min(start), last.max(end));
        }
        self.taken.insert((space, first), (last, owner));
    }

    /// Takes the lowest free range of `count` registers.
    pub fn allocate(&mut self, space: u32, count: u32, owner: usize) -> Option<u32> {
        let frontier = self.frontier.entry(space).or_insert(0);
        let mut first = *frontier;
        for (&(_, start), &(end, _)) in self.taken.range((space, first)..=(space, u32::MAX)) {
            if count != UNBOUNDED && start - first >= count {
                break;
            }
            first = end.checked_add(1)?;
            if start == *frontier {
                *frontier = first;
            }
        }
        let last = if count == UNBOUNDED { u32::MAX } else { first.checked_add(count - 1)? };
        self.taken.insert((space, first), (last, owner));
        Some(first)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn allocation_fills_the_first_gap_that_fits() {
        let mut registers = Registers::default();
        assert_eq!(registers.take(0, 1, 1, 0), Ok(()));
        assert_eq!(registers.take(0, 6, 6, 1), Ok(()));
        let firsts = [2, 1, UNBOUNDED, 2, 1].map(|count| registers.allocate(0, count, 2));
        assert_eq!(firsts, [Some(2), Some(0), Some(7), Some(4), None]);
        assert_eq!(registers.allocate(1, 1, 3), Some(0));
    }

    #[test]
    fn an_overlap_names_the_owner() {
        let mut registers = Registers::default();
        assert_eq!(registers.take(0, 2, 5, 7), Ok(()));
        assert_eq!([registers.take(0, 5, 9, 8), registers.take(0, 0, 2, 8)], [Err(7), Err(7)]);
    }

    #[test]
    fn reservations_merge() {
        let mut registers = Registers::default();
        registers.reserve(0, 0, 3, 0);
        registers.reserve(0, 1, 1, 1);
        assert_eq!(registers.allocate(0, 1, 2), Some(4));
    }
}
