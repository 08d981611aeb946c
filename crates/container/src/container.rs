//! The container itself, and the parts that are little more than a header.

use std::ops::Range;

use hlslc_interface::Stage;
use md5::{Digest, Md5};

use crate::digest::digest;
use crate::{pad_to_word, push_words, word_at};

/// The four characters that name a part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tag(pub [u8; 4]);

impl Tag {
    pub const FEATURES: Tag = Tag(*b"SFI0");
    pub const INPUT_SIGNATURE: Tag = Tag(*b"ISG1");
    pub const OUTPUT_SIGNATURE: Tag = Tag(*b"OSG1");
    pub const PATCH_SIGNATURE: Tag = Tag(*b"PSG1");
    pub const PIPELINE_STATE: Tag = Tag(*b"PSV0");
    pub const ROOT_SIGNATURE: Tag = Tag(*b"RTS0");
    pub const RUNTIME_DATA: Tag = Tag(*b"RDAT");
    pub const STATISTICS: Tag = Tag(*b"STAT");
    pub const SHADER_HASH: Tag = Tag(*b"HASH");
    pub const PROGRAM: Tag = Tag(*b"DXIL");
}

/// The minor number of the validator, 1.x, whose encodings the parts use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ValidatorVersion(pub u8);

/// A stage with Shader Model 6.`minor`, as program headers and function records give it.
pub(crate) fn version_word(stage: Stage, minor: u8) -> u32 {
    (stage as u32) << 16 | 6 << 4 | u32::from(minor)
}

const DIGEST: Range<usize> = 4..20;
const HEADER_SIZE: usize = 32;
const PART_HEADER_SIZE: usize = 8;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Container {
    parts: Vec<(Tag, Vec<u8>)>,
}

impl Container {
    pub fn add(&mut self, tag: Tag, contents: Vec<u8>) {
        self.parts.push((tag, contents));
    }

    pub fn remove(&mut self, tag: Tag) {
        self.parts.retain(|part| part.0 != tag);
    }

    pub fn part(&self, tag: Tag) -> Option<&[u8]> {
        self.parts.iter().find(|part| part.0 == tag).map(|part| part.1.as_slice())
    }

    /// Splits a container into its parts, if it is whole and its digest is right.
    pub fn read(bytes: &[u8]) -> Option<Container> {
        Container::read_unsigned(bytes).filter(|_| bytes[DIGEST] == digest(&bytes[DIGEST.end..]))
    }

    /// Splits a container into its parts, whatever its digest.
    pub fn read_unsigned(bytes: &[u8]) -> Option<Container> {
        let parts = Container::part_ranges(bytes)?.into_iter().map(|(tag, range)| (tag, bytes[range].to_vec()));
        Some(Container { parts: parts.collect() })
    }

    /// Where the contents of each part lie in a container.
    pub fn part_ranges(bytes: &[u8]) -> Option<Vec<(Tag, Range<usize>)>> {
        let word = |at: usize| word_at(bytes, at).map(|word| word as usize);
        if !bytes.starts_with(b"DXBC") || word(24)? != bytes.len() {
            return None;
        }
        let mut previous_end = HEADER_SIZE;
        let parts = (0..word(28)?).map(|index| {
            let start = word(HEADER_SIZE + 4 * index).filter(|&start| start >= previous_end)?;
            let (tag, contents) = read_part(bytes.get(start..)?)?;
            previous_end = start + PART_HEADER_SIZE + contents.len();
            Some((tag, start + PART_HEADER_SIZE..previous_end))
        });
        parts.collect()
    }

    /// The parts that reflection reads, one after the other with no container around them, as `-Fre` writes them.
    pub fn reflection_parts(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for tag in [Tag::STATISTICS, Tag::RUNTIME_DATA] {
            self.part(tag).into_iter().for_each(|contents| push_part(&mut bytes, tag, contents));
        }
        bytes
    }

    /// The inverse of [`Container::reflection_parts`].
    pub fn from_reflection_parts(mut bytes: &[u8]) -> Option<Container> {
        let mut parts = Vec::new();
        while !bytes.is_empty() {
            let part = read_part(bytes)?;
            bytes = &bytes[PART_HEADER_SIZE + part.1.len()..];
            parts.push((part.0, part.1.to_vec()));
        }
        Some(Container { parts })
    }

    /// The file, with the digest that tells Direct3D that it has been validated.
    pub fn signed(&self) -> Vec<u8> {
        const FORMAT_VERSION: u32 = 1;
        let mut offset = HEADER_SIZE + 4 * self.parts.len();
        let size = offset + self.parts.iter().map(|part| PART_HEADER_SIZE + part.1.len()).sum::<usize>();
        let mut bytes = Vec::with_capacity(size);
        bytes.extend(b"DXBC");
        push_words(&mut bytes, &[0, 0, 0, 0, FORMAT_VERSION, size as u32, self.parts.len() as u32]);
        for (_, contents) in &self.parts {
            push_words(&mut bytes, &[offset as u32]);
            offset += PART_HEADER_SIZE + contents.len();
        }
        self.parts.iter().for_each(|(tag, contents)| push_part(&mut bytes, *tag, contents));
        let digest = digest(&bytes[DIGEST.end..]);
        bytes[DIGEST].copy_from_slice(&digest);
        bytes
    }
}

fn push_part(bytes: &mut Vec<u8>, tag: Tag, contents: &[u8]) {
    bytes.extend(tag.0);
    push_words(bytes, &[contents.len() as u32]);
    bytes.extend(contents);
}

fn read_part(bytes: &[u8]) -> Option<(Tag, &[u8])> {
    let contents = bytes.get(PART_HEADER_SIZE..)?.get(..word_at(bytes, 4)? as usize)?;
    Some((Tag(*bytes.first_chunk()?), contents))
}

/// The bitcode in a `DXIL` or `STAT` part.
pub fn program_bitcode(part: &[u8]) -> Option<&[u8]> {
    part.get(8..)?.get(word_at(part, 16)? as usize..)?.get(..word_at(part, 20)? as usize)
}

/// The `DXIL` or `STAT` part, for Shader Model 6.`minor`.
pub fn program_part(stage: Stage, minor: u8, bitcode: &[u8]) -> Vec<u8> {
    const HEADER_WORDS: usize = 6;
    const BITCODE_OFFSET: u32 = 16;
    let words = HEADER_WORDS + bitcode.len().div_ceil(4);
    let mut bytes = Vec::with_capacity(4 * words);
    push_words(&mut bytes, &[version_word(stage, minor), words as u32]);
    bytes.extend(b"DXIL");
    push_words(&mut bytes, &[1 << 8 | u32::from(minor), BITCODE_OFFSET, bitcode.len() as u32]);
    bytes.extend(bitcode);
    pad_to_word(&mut bytes);
    bytes
}

/// The `HASH` part: a word of flags, then the MD5 sum of the bitcode.
pub fn shader_hash_part(bitcode: &[u8]) -> Vec<u8> {
    [&[0; 4][..], &Md5::digest(bitcode)].concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::words;

    fn example() -> Container {
        let mut container = Container::default();
        container.add(Tag::FEATURES, vec![0; 8]);
        container.add(Tag::PROGRAM, program_part(Stage::Compute, 5, b"code"));
        container
    }

    #[test]
    fn parts_follow_a_table_of_offsets() {
        assert_eq!(words(&example().signed())[5..10], [1, 92, 2, 40, 56]);
    }

    #[test]
    fn the_program_header_gives_both_versions() {
        let part = words(&program_part(Stage::Compute, 5, b"code"));
        assert_eq!((part[0], part[1], &part[3..6]), (0x5_0065, 7, &[0x105, 16, 4][..]));
    }

    #[test]
    fn a_container_reads_back() {
        assert_eq!(Container::read(&example().signed()), Some(example()));
    }

    #[test]
    fn any_damage_is_noticed() {
        let bytes = example().signed();
        for at in 0..bytes.len() {
            let mut damaged = bytes.clone();
            damaged[at] ^= 1;
            assert_eq!(Container::read(&damaged), None, "byte {at}");
            assert_eq!(Container::read(&bytes[..at]), None, "length {at}");
        }
    }
}
