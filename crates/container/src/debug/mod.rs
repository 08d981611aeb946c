//! What a debugger needs beside the code: the sources and arguments, the parts that name them, and the PDB file.

mod msf;
mod source_info;

use md5::{Digest, Md5};

use crate::{Container, pad_to_word, push_text, push_words, text_at, word_at};

/// A flag without its dash, and its value. A value without a name is a word by itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Argument {
    pub name: String,
    pub value: String,
}

impl Argument {
    pub fn new(name: &str, value: &str) -> Argument {
        Argument { name: name.into(), value: value.into() }
    }

    /// As it would stand on a command line.
    pub fn words(&self) -> impl Iterator<Item = String> + use<> {
        let flag = (!self.name.is_empty()).then(|| format!("-{}", self.name));
        flag.into_iter().chain((!self.value.is_empty()).then(|| self.value.clone()))
    }
}

/// All that it takes to compile a shader again.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sources {
    /// Each file's name and text. The main one is first.
    pub files: Vec<(String, String)>,
    pub arguments: Vec<Argument>,
}

impl Sources {
    pub fn main_file(&self) -> &str {
        self.files.first().map_or("", |file| &file.0)
    }

    pub fn words(&self) -> Vec<String> {
        self.arguments.iter().flat_map(Argument::words).collect()
    }

    /// The values of a flag, in order.
    pub fn values(&self, flag: &'static str) -> impl Iterator<Item = &str> {
        self.arguments.iter().filter(move |argument| argument.name == flag).map(|argument| &*argument.value)
    }

    pub fn defines(&self) -> impl Iterator<Item = &str> {
        self.values("D")
    }

    /// The `HASH` part of `-Zss`, which changes with the sources and arguments even if the code does not.
    pub fn hash_part(&self, code: &[u8]) -> Vec<u8> {
        const INCLUDES_SOURCE: u32 = 1;
        let mut hash = Md5::new_with_prefix(code);
        let files = self.files.iter().flat_map(|(name, text)| [name, text]);
        for text in files.chain(self.arguments.iter().flat_map(|argument| [&argument.name, &argument.value])) {
            hash.update((text.len() as u64).to_le_bytes());
            hash.update(text);
        }
        [&INCLUDES_SOURCE.to_le_bytes()[..], &hash.finalize()].concat()
    }
}

/// The `ILDN` part, by which a debugger finds the PDB. `None` if the name is too long for it.
pub fn name_part(name: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    push_words(&mut bytes, &[u32::from(u16::try_from(name.len()).ok()?) << 16]);
    push_text(&mut bytes, name);
    pad_to_word(&mut bytes);
    Some(bytes)
}

pub fn read_name(part: &[u8]) -> Option<String> {
    text_at(part, 4)
}

/// The `VERS` part.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CompilerVersion {
    pub major: u16,
    pub minor: u16,
    pub flags: u32,
    pub commit_count: u32,
    pub commit: String,
    pub description: String,
}

impl CompilerVersion {
    pub fn part(&self) -> Vec<u8> {
        let (mut bytes, number) = (Vec::new(), u32::from(self.minor) << 16 | u32::from(self.major));
        let text_size = self.commit.len() + self.description.len() + 2;
        push_words(&mut bytes, &[number, self.flags, self.commit_count, text_size as u32]);
        push_text(&mut bytes, &self.commit);
        push_text(&mut bytes, &self.description);
        pad_to_word(&mut bytes);
        bytes
    }

    pub fn read(part: &[u8]) -> Option<CompilerVersion> {
        let texts = part.get(16..)?.get(..word_at(part, 12)? as usize)?;
        let mut texts = texts.split(|&byte| byte == 0).map(|text| String::from_utf8_lossy(text).into_owned());
        let number = word_at(part, 0)?;
        Some(CompilerVersion {
            major: number as u16,
            minor: (number >> 16) as u16,
            flags: word_at(part, 4)?,
            commit_count: word_at(part, 8)?,
            commit: texts.next().unwrap_or_default(),
            description: texts.next().unwrap_or_default(),
        })
    }
}

/// A shader's PDB. Of the streams that the format has, only the header is filled in, and one more holds a container.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pdb {
    /// The digest in the shader's `HASH` part.
    pub identity: [u8; 16],
    pub container: Vec<u8>,
}

const HEADER_STREAM: usize = 1;
const CONTAINER_STREAM: usize = 5;
const IDENTITY_OFFSET: usize = 12;

impl Pdb {
    pub fn is_one(bytes: &[u8]) -> bool {
        bytes.starts_with(msf::MAGIC)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        const VISUAL_C_7: u32 = 20_000_404;
        const AGE: u32 = 1;
        /// No names, in a table with room for one.
        const NAMED_STREAMS: [u32; 7] = [0, 0, 1, 0, 0, 0, 0];
        let mut header = Vec::new();
        push_words(&mut header, &[VISUAL_C_7, 0, AGE]);
        header.extend(self.identity);
        push_words(&mut header, &NAMED_STREAMS);
        let mut streams = [&[][..]; CONTAINER_STREAM + 1];
        (streams[HEADER_STREAM], streams[CONTAINER_STREAM]) = (&header, &self.container);
        msf::write(&streams)
    }

    pub fn read(bytes: &[u8]) -> Option<Pdb> {
        let identity = *msf::read_stream(bytes, HEADER_STREAM)?.get(IDENTITY_OFFSET..)?.first_chunk()?;
        let container = msf::read_stream(bytes, CONTAINER_STREAM)?;
        Container::part_ranges(&container).map(|_| Pdb { identity, container })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Tag, words};

    #[test]
    fn a_name_has_its_length_and_at_least_one_zero() {
        assert_eq!(name_part("a.pd").unwrap(), b"\0\0\x04\0a.pd\0\0\0\0");
        assert_eq!(read_name(&name_part("é.pdb").unwrap()).unwrap(), "é.pdb");
        assert_eq!(name_part(&"a".repeat(1 << 16)), None);
    }

    #[test]
    fn a_version_reads_back() {
        let (commit, description) = ("abc".into(), "1.8.2".into());
        let version = CompilerVersion { major: 1, minor: 8, flags: 2, commit_count: 7, commit, description };
        assert_eq!(words(&version.part())[..4], [0x8_0001, 2, 7, 10]);
        assert_eq!(CompilerVersion::read(&version.part()), Some(version));
    }

    #[test]
    fn a_pdb_reads_back_and_a_damaged_one_is_no_danger() {
        let mut container = Container::default();
        container.add(Tag::PRIVATE_DATA, vec![7; 700]);
        let pdb = Pdb { identity: [9; 16], container: container.unsigned() };
        let bytes = pdb.to_bytes();
        assert_eq!(Pdb::read(&bytes), Some(pdb.clone()));
        for at in 0..bytes.len() {
            assert!(Pdb::read(&bytes[..at]).is_none_or(|read| read == pdb));
            let mut damaged = bytes.clone();
            damaged[at] ^= 0xff;
            assert!(Pdb::read(&damaged).is_none_or(|pdb| pdb.container.len() <= bytes.len()));
        }
    }
}
