//! Which offsets each file takes.
//!
//! A header's place follows from its path, not from what was read before it. So it gives the same spans in jobs that reach it
//! through different files, and what was made of it can be shared.

const SLOT_BYTES: u32 = 32 << 10;
const SLOTS: u32 = 4096;
/// A file that finds this many places taken, as one that is read again and again does, goes in the row instead.
const TRIES: u32 = 8;

/// Slots for headers come first, and after them a row of files laid end to end.
#[derive(Clone)]
pub(crate) struct Places {
    taken: [u64; SLOTS as usize / 64],
    /// The last offset of the row.
    end: u32,
}

impl Default for Places {
    fn default() -> Places {
        Places { taken: [0; SLOTS as usize / 64], end: SLOTS * SLOT_BYTES }
    }
}

impl Places {
    /// Returns the offset of the first byte, and leaves one after the last.
    pub fn in_row(&mut self, length: usize) -> u32 {
        let start = self.end + 1;
        self.end = start + length as u32;
        start
    }

    pub fn skip_to_multiple(&mut self, multiple: u32) {
        self.end = self.end.next_multiple_of(multiple);
    }

    pub fn by_path(&mut self, path: &str, length: usize) -> u32 {
        // FNV-1a, which is the same on every machine.
        let hash = path.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
        let count = (length as u32 + 1) / SLOT_BYTES + 1;
        let bit = |slot: u32| (slot as usize / 64, 1 << (slot % 64));
        let is_free = |slot| slot < SLOTS && self.taken[bit(slot).0] & bit(slot).1 == 0;
        let mut firsts = (0..TRIES).map(|attempt| ((hash >> 16) + attempt * count) % SLOTS);
        let Some(first) = firsts.find(|&first| (first..first + count).all(is_free)) else { return self.in_row(length) };
        (first..first + count).map(bit).for_each(|(word, mask)| self.taken[word] |= mask);
        first * SLOT_BYTES + 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_keeps_its_place_whatever_comes_before() {
        let mut after_others = Places::default();
        after_others.in_row(100);
        after_others.by_path("wrapper.hlsl", 70_000);
        assert_eq!(after_others.by_path("common.h", 500), Places::default().by_path("common.h", 500));
    }

    #[test]
    fn files_never_touch() {
        let mut places = Places::default();
        let lengths = [0, 1, SLOT_BYTES - 2, SLOT_BYTES - 1, SLOT_BYTES, 3 * SLOT_BYTES];
        let mut ranges = Vec::from_iter((0..6000).map(|number| {
            let length = lengths[number % lengths.len()];
            let start = places.by_path(&format!("{}.h", number % 500), length as usize);
            (start, start + length)
        }));
        ranges.sort_unstable();
        assert!(ranges[0].0 > 0 && ranges.windows(2).all(|pair| pair[0].1 < pair[1].0));
    }
}
