//! The `SRCI` part: a section of file names, a compressed one of their texts, and one of arguments.

use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;

use super::{Argument, Sources};
use crate::{pad_to_word, push_text, push_words, text_at, word_at};

// The kinds of section.
const TEXTS: u32 = 0;
const NAMES: u32 = 1;
const ARGUMENTS: u32 = 2;

const STORED: u32 = 0;
const DEFLATED: u32 = 1;
/// The fastest level. Higher ones take longer than compiling does.
const DEFLATE_LEVEL: u8 = 1;

/// The part, each section and each entry start with their own padded size.
fn sized(header: &[u32], contents: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    push_words(&mut bytes, &[(4 + 4 * header.len() + contents.len()).next_multiple_of(4) as u32]);
    push_words(&mut bytes, header);
    bytes.extend(contents);
    pad_to_word(&mut bytes);
    bytes
}

/// The inverse of several calls of [`sized`]: what follows each size.
fn split_sized(mut bytes: &[u8], count: u32) -> Option<Vec<&[u8]>> {
    let mut next = || {
        let (first, rest) = bytes.split_at_checked(word_at(bytes, 0)? as usize)?;
        bytes = rest;
        first.get(4..)
    };
    (0..count).map(|_| next()).collect()
}

fn terminated(text: &str) -> Vec<u8> {
    [text.as_bytes(), &[0]].concat()
}

fn size_with_zero(text: &str) -> u32 {
    text.len() as u32 + 1
}

impl Sources {
    pub fn part(&self) -> Vec<u8> {
        let sections =
            [(NAMES, self.name_section()), (TEXTS, self.text_section()), (ARGUMENTS, self.argument_section())];
        let count = sections.len() as u32;
        sized(&[count << 16], &sections.map(|(kind, contents)| sized(&[kind << 16], &contents)).concat())
    }

    fn name_section(&self) -> Vec<u8> {
        let entry = |(name, text): &(String, String)| {
            sized(&[0, size_with_zero(name), size_with_zero(text)], &terminated(name))
        };
        let (mut bytes, entries) = (Vec::new(), Vec::from_iter(self.files.iter().flat_map(entry)));
        push_words(&mut bytes, &[0, self.files.len() as u32]);
        bytes.extend(u16::try_from(entries.len()).unwrap_or(u16::MAX).to_le_bytes());
        [bytes, entries].concat()
    }

    fn text_section(&self) -> Vec<u8> {
        let entries = self.files.iter().map(|(_, text)| sized(&[0, size_with_zero(text)], &terminated(text)));
        let (mut bytes, entries) = (Vec::new(), Vec::from_iter(entries).concat());
        let deflated = compress_to_vec_zlib(&entries, DEFLATE_LEVEL);
        push_words(
            &mut bytes,
            &[0, DEFLATED << 16, deflated.len() as u32, entries.len() as u32, self.files.len() as u32],
        );
        [bytes, deflated].concat()
    }

    fn argument_section(&self) -> Vec<u8> {
        let (mut bytes, mut pairs) = (Vec::new(), Vec::new());
        for argument in &self.arguments {
            push_text(&mut pairs, &argument.name);
            push_text(&mut pairs, &argument.value);
        }
        push_words(&mut bytes, &[0, pairs.len() as u32, self.arguments.len() as u32]);
        [bytes, pairs].concat()
    }

    pub fn read(part: &[u8]) -> Option<Sources> {
        let (mut names, mut texts, mut arguments) = Default::default();
        for section in split_sized(part.get(8..)?, word_at(part, 4)? >> 16)? {
            match (word_at(section, 0)? >> 16, &section[4..]) {
                (NAMES, contents) => names = read_names(contents)?,
                (TEXTS, contents) => texts = read_texts(contents)?,
                (ARGUMENTS, contents) => arguments = read_arguments(contents)?,
                _ => {}
            }
        }
        (Vec::len(&names) == Vec::len(&texts))
            .then(|| Sources { files: names.into_iter().zip(texts).collect(), arguments })
    }
}

fn read_names(section: &[u8]) -> Option<Vec<String>> {
    // The size in the header has only 16 bits, which a long list of names outgrows.
    split_sized(section.get(10..)?, word_at(section, 4)?)?.into_iter().map(|entry| text_at(entry, 12)).collect()
}

fn read_texts(section: &[u8]) -> Option<Vec<String>> {
    let stored = section.get(20..)?.get(..word_at(section, 8)? as usize)?;
    let entries = match word_at(section, 4)? >> 16 {
        STORED => stored.to_vec(),
        DEFLATED => decompress_to_vec_zlib_with_limit(stored, word_at(section, 12)? as usize).ok()?,
        _ => return None,
    };
    let text = |entry: &[u8]| {
        let bytes = entry.get(8..)?.get(..word_at(entry, 4)?.saturating_sub(1) as usize)?;
        Some(String::from_utf8_lossy(bytes).into_owned())
    };
    split_sized(&entries, word_at(section, 16)?)?.into_iter().map(text).collect()
}

fn read_arguments(section: &[u8]) -> Option<Vec<Argument>> {
    let pairs = section.get(12..)?.get(..word_at(section, 4)? as usize)?;
    let texts: Vec<_> = pairs.split(|&byte| byte == 0).map(String::from_utf8_lossy).collect();
    // Older versions of DXC recorded the input file under this name.
    let argument = |name: &str, value: &str| Argument::new(if name == "<input>" { "" } else { name }, value);
    Some(texts.as_chunks().0.iter().map(|[name, value]| argument(name, value)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn example(file_count: usize) -> Sources {
        let files = (0..file_count).map(|number| (format!("./folder/é{number}.h"), "a\0b\r\n".repeat(number % 4)));
        Sources { files: files.collect(), arguments: vec![Argument::new("D", "A=1"), Argument::new("Zi", "")] }
    }

    #[test]
    fn sources_read_back_however_many() {
        for sources in [0, 3, 3000].map(example) {
            assert_eq!(Sources::read(&sources.part()), Some(sources));
        }
    }

    #[test]
    fn a_cut_part_is_refused_and_a_damaged_one_is_no_danger() {
        let part = example(3).part();
        for at in 0..part.len() {
            assert_eq!(Sources::read(&part[..at]), None);
            let mut damaged = part.clone();
            damaged[at] ^= 0xff;
            assert!(Sources::read(&damaged).is_none_or(|sources| sources.files.len() <= 3));
        }
    }
}
