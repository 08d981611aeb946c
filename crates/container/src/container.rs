//! The container itself, and the parts that are little more than a header.

use std::ops::Range;

use hlslc_interface::Stage;
use md5::{Digest, Md5};

use crate::debug::Pdb;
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
    pub const DEBUG_MODULE: Tag = Tag(*b"ILDB");
    pub const DEBUG_NAME: Tag = Tag(*b"ILDN");
    pub const SOURCES: Tag = Tag(*b"SRCI");
    pub const COMPILER_VERSION: Tag = Tag(*b"VERS");
    pub const PRIVATE_DATA: Tag = Tag(*b"PRIV");
}

/// The minor number of the validator, 1.x, whose encodings the parts use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ValidatorVersion(pub u8);

/// A stage with Shader Model 6.`minor`, as program headers and function records give it.
pub(crate) fn version_word(stage: Stage, minor: u8) -> u32 {
    (stage as u32) << 16 | 6 << 4 | u32::from(minor)
}

const DIGEST: Range<usize> = 4..20;
const SIZE_OFFSET: usize = 24;
const HEADER_SIZE: usize = 32;
const PART_HEADER_SIZE: usize = 8;

/// The parts that end a shader's container, in DXC's order.
const LAST_PARTS: [Tag; 7] = [
    Tag::ROOT_SIGNATURE,
    Tag::DEBUG_MODULE,
    Tag::STATISTICS,
    Tag::DEBUG_NAME,
    Tag::SHADER_HASH,
    Tag::PROGRAM,
    Tag::PRIVATE_DATA,
];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Container {
    parts: Vec<(Tag, Vec<u8>)>,
}

impl Container {
    /// Adds a part at the end. Only private data stays after it, because that may have any length.
    pub fn add(&mut self, tag: Tag, contents: Vec<u8>) {
        let private_data = self.parts.iter().position(|part| part.0 == Tag::PRIVATE_DATA);
        self.parts.insert(private_data.unwrap_or(self.parts.len()), (tag, contents));
    }

    /// Adds or replaces a part, where a compiler would have put it.
    pub fn set(&mut self, tag: Tag, contents: Vec<u8>) {
        self.remove(tag);
        let rank = |tag| LAST_PARTS.iter().position(|&known| known == tag);
        let next = self.parts.iter().position(|part| rank(part.0) > rank(tag));
        self.parts.insert(next.unwrap_or(self.parts.len()), (tag, contents));
    }

    pub fn remove(&mut self, tag: Tag) {
        self.parts.retain(|part| part.0 != tag);
    }

    pub fn part(&self, tag: Tag) -> Option<&[u8]> {
        self.parts.iter().find(|part| part.0 == tag).map(|part| part.1.as_slice())
    }

    /// Splits a container into its parts, if it is whole and its digest is right.
    pub fn read(bytes: &[u8]) -> Option<Container> {
        Container::read_unsigned(bytes).filter(|_| Container::is_signed(bytes))
    }

    pub fn is_signed(bytes: &[u8]) -> bool {
        without_padding(bytes).is_some_and(|bytes| bytes[DIGEST] == digest(&bytes[DIGEST.end..]))
    }

    /// A container whatever its digest, or the one in a PDB.
    pub fn read_or_unwrap(bytes: &[u8]) -> Option<Container> {
        Container::read_unsigned(bytes).or_else(|| Container::read_unsigned(&Pdb::read(bytes)?.container))
    }

    /// Splits a container into its parts, whatever its digest.
    pub fn read_unsigned(bytes: &[u8]) -> Option<Container> {
        let parts = Container::part_ranges(bytes)?.into_iter().map(|(tag, range)| (tag, bytes[range].to_vec()));
        Some(Container { parts: parts.collect() })
    }

    /// Where the contents of each part lie in a container.
    pub fn part_ranges(bytes: &[u8]) -> Option<Vec<(Tag, Range<usize>)>> {
        let bytes = without_padding(bytes)?;
        let word = |at: usize| word_at(bytes, at).map(|word| word as usize);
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
        // Too little for a part is padding.
        while bytes.len() > PART_HEADER_SIZE {
            let part = read_part(bytes)?;
            bytes = &bytes[PART_HEADER_SIZE + part.1.len()..];
            parts.push((part.0, part.1.to_vec()));
        }
        Some(Container { parts })
    }

    /// The file, with the digest that tells Direct3D that it has been validated.
    pub fn signed(&self) -> Vec<u8> {
        let mut bytes = self.unsigned();
        let digest = digest(&bytes[DIGEST.end..]);
        bytes[DIGEST].copy_from_slice(&digest);
        bytes
    }

    pub fn unsigned(&self) -> Vec<u8> {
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
        bytes
    }
}

/// The container at the start of a buffer.
fn without_padding(bytes: &[u8]) -> Option<&[u8]> {
    bytes.get(..word_at(bytes, SIZE_OFFSET)? as usize).filter(|it| it.len() >= HEADER_SIZE && it.starts_with(b"DXBC"))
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
    let header = part.get(8..).filter(|header| header.starts_with(b"DXIL"))?;
    header.get(word_at(part, 16)? as usize..)?.get(..word_at(part, 20)? as usize)
}

pub fn program_stage(part: &[u8]) -> Option<Stage> {
    Stage::from_code(word_at(part, 0)? >> 16)
}

/// The `DXIL` or `STAT` part, for Shader Model 6.`minor`.
pub fn program_part(stage: Stage, minor: u8, bitcode: &[u8]) -> Vec<u8> {
    versioned_program_part(version_word(stage, minor), bitcode)
}

/// A part for the same stage and model as another, with other bitcode.
pub fn program_part_like(other: &[u8], bitcode: &[u8]) -> Vec<u8> {
    versioned_program_part(word_at(other, 0).unwrap_or(0), bitcode)
}

fn versioned_program_part(version: u32, bitcode: &[u8]) -> Vec<u8> {
    const HEADER_WORDS: usize = 6;
    const BITCODE_OFFSET: u32 = 16;
    let words = HEADER_WORDS + bitcode.len().div_ceil(4);
    let mut bytes = Vec::with_capacity(4 * words);
    push_words(&mut bytes, &[version, words as u32]);
    bytes.extend(b"DXIL");
    push_words(&mut bytes, &[1 << 8 | version & 0xf, BITCODE_OFFSET, bitcode.len() as u32]);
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
    fn padding_after_a_container_is_no_part_of_it() {
        assert_eq!(Container::read(&[example().signed(), vec![1; 9]].concat()), Some(example()));
        assert_eq!(Container::read(&example().unsigned()), None);
    }

    #[test]
    fn parts_are_set_in_order_and_private_data_stays_last() {
        let mut container = example();
        for tag in [Tag::PRIVATE_DATA, Tag::DEBUG_NAME, Tag::DEBUG_MODULE, Tag::DEBUG_NAME] {
            container.set(tag, vec![]);
        }
        container.add(Tag::ROOT_SIGNATURE, vec![]);
        let tags: Vec<u8> = container.parts.iter().flat_map(|part| part.0.0).collect();
        assert_eq!(tags, b"SFI0ILDBILDNDXILRTS0PRIV");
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
