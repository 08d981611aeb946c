//! The multi-stream file that a PDB is: equal blocks, and a directory that lists the blocks of each stream.

use crate::{push_words, word_at};

pub const MAGIC: &[u8; 32] = b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0";

const BLOCK_SIZES: [usize; 4] = [512, 1024, 2048, 4096];
/// In every run of as many blocks as a block has bytes, these two are kept for the maps of free blocks.
const FREE_MAPS: [usize; 2] = [1, 2];
/// The size of a stream that has been deleted.
const ABSENT: u32 = u32::MAX;

struct Writer {
    bytes: Vec<u8>,
    block_size: usize,
}

impl Writer {
    fn block_count(&self) -> usize {
        self.bytes.len() / self.block_size
    }

    fn push_block(&mut self, contents: &[u8]) -> u32 {
        let block = self.block_count();
        self.bytes.extend(contents);
        self.bytes.resize((block + 1) * self.block_size, 0);
        while FREE_MAPS.contains(&(self.block_count() % self.block_size)) {
            self.bytes.resize(self.bytes.len() + self.block_size, u8::MAX);
        }
        block as u32
    }

    /// Returns the numbers of the blocks, as the file lists them.
    fn push(&mut self, contents: &[u8]) -> Vec<u8> {
        contents.chunks(self.block_size).flat_map(|block| self.push_block(block).to_le_bytes()).collect()
    }

    /// A set bit is a free block, and only those past the end are free.
    fn mark_blocks_as_used(&mut self) {
        let size = self.block_size;
        for block in 0..self.block_count() {
            let (run, offset) = (block / 8 / size, block / 8 % size);
            self.bytes[(run * size + FREE_MAPS[0]) * size + offset] &= !(1 << (block % 8));
        }
    }
}

pub fn write(streams: &[&[u8]]) -> Vec<u8> {
    // One block must be able to list all those of the directory.
    let is_enough = |size: &usize| {
        let words = 1 + streams.iter().map(|stream| 1 + stream.len().div_ceil(*size)).sum::<usize>();
        words <= (size / 4) * (size / 4)
    };
    let [.., largest] = BLOCK_SIZES;
    let mut writer =
        Writer { bytes: Vec::new(), block_size: BLOCK_SIZES.into_iter().find(is_enough).unwrap_or(largest) };
    writer.push_block(&[]);
    let mut directory = Vec::new();
    push_words(&mut directory, &[streams.len() as u32]);
    streams.iter().for_each(|stream| push_words(&mut directory, &[stream.len() as u32]));
    streams.iter().for_each(|stream| directory.extend(writer.push(stream)));
    let directory_blocks = writer.push(&directory);
    let root = writer.push_block(&directory_blocks);
    writer.mark_blocks_as_used();

    let mut header = MAGIC.to_vec();
    let sizes = [writer.block_size, FREE_MAPS[0], writer.block_count(), directory.len()];
    push_words(&mut header, &sizes.map(|size| size as u32));
    push_words(&mut header, &[0, root]);
    writer.bytes[..header.len()].copy_from_slice(&header);
    writer.bytes
}

pub fn read_stream(file: &[u8], index: usize) -> Option<Vec<u8>> {
    let header = file.strip_prefix(MAGIC)?;
    let field = |index: usize| word_at(header, 4 * index).map(|word| word as usize);
    let (block_size, directory_size) = (field(0).filter(|&size| size >= BLOCK_SIZES[0])?, field(3)?);
    let from_block = |block: usize| file.get(block.checked_mul(block_size)?..);
    let gather = |numbers: &[u8], size: usize| {
        // A block may be listed many times, so a damaged file could otherwise stand for far more than its size.
        let mut bytes = Vec::with_capacity(Some(size).filter(|&size| size <= file.len())?);
        for position in 0..size.div_ceil(block_size) {
            bytes.extend(from_block(word_at(numbers, 4 * position)? as usize)?.get(..block_size)?);
        }
        bytes.truncate(size);
        Some(bytes)
    };
    let directory = gather(from_block(field(5)?)?, directory_size)?;
    let count = word_at(&directory, 0).filter(|&count| index < count as usize)? as usize;
    let size =
        |stream: usize| word_at(&directory, 4 + 4 * stream).map(|size| if size == ABSENT { 0 } else { size as usize });
    let skipped = (0..index).try_fold(count, |words, stream| words.checked_add(size(stream)?.div_ceil(block_size)))?;
    gather(directory.get(4..)?.get(skipped.checked_mul(4)?..)?, size(index)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn streams_of_any_size_read_back() {
        for (length, block_size) in [(0, 512), (512, 512), (300_000, 512), (9_000_000, 1024)] {
            let long: Vec<u8> = (0..length).map(|at| (at % 251) as u8).collect();
            let file = write(&[b"first", &long, b"last"]);
            assert_eq!(word_at(&file, MAGIC.len()), Some(block_size));
            assert!(read_stream(&file, 1) == Some(long));
            assert_eq!((read_stream(&file, 2), read_stream(&file, 3)), (Some(b"last".into()), None));
        }
    }

    #[test]
    fn the_free_maps_keep_their_blocks() {
        let file = write(&[&[7; 300_000]]);
        let block = |number: usize| &file[512 * number..][..512];
        assert_eq!([512, 513, 514, 515].map(|number| block(number)[0]), [7, 0xff, 0xff, 7]);
        let used: u32 = block(1).iter().map(|byte| byte.count_zeros()).sum();
        assert_eq!(used as usize, file.len() / 512);
    }
}
