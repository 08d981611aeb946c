//! The encodings that `-encoding` names.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf16,
    Utf32,
}

impl Encoding {
    /// That of C's `wchar_t`.
    pub const WIDE: Encoding = if cfg!(windows) { Encoding::Utf16 } else { Encoding::Utf32 };

    /// The bytes in one code unit.
    pub fn unit(self) -> usize {
        match self {
            Encoding::Utf8 => 1,
            Encoding::Utf16 => 2,
            Encoding::Utf32 => 4,
        }
    }

    /// In little-endian units.
    pub fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Encoding::Utf8 => text.into(),
            Encoding::Utf16 => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Encoding::Utf32 => text.chars().flat_map(|character| u32::from(character).to_le_bytes()).collect(),
        }
    }

    /// Without a byte-order mark. What is malformed becomes U+FFFD.
    pub fn decode(self, bytes: &[u8]) -> std::borrow::Cow<'_, str> {
        match self {
            Encoding::Utf8 => encoding_rs::UTF_8.decode(bytes).0,
            Encoding::Utf16 => encoding_rs::UTF_16LE.decode(bytes).0,
            Encoding::Utf32 => {
                let units = bytes.as_chunks().0.iter().map(|&unit| char::from_u32(u32::from_le_bytes(unit)));
                let characters = units.map(|character| character.unwrap_or(char::REPLACEMENT_CHARACTER));
                characters.skip_while(|&character| character == '\u{feff}').collect()
            }
        }
    }

    /// That of a source file. Without a byte-order mark, source starts with ASCII, so the zeros after that tell.
    pub fn of_source(bytes: &[u8]) -> Encoding {
        match bytes {
            [0xff, 0xfe, 0, 0, ..] | [1..0x80, 0, 0, 0, 1..0x80, 0, 0, 0, ..] => Encoding::Utf32,
            [0xff, 0xfe, ..] | [1..0x80, 0, 1..0x80, 0, ..] => Encoding::Utf16,
            _ => Encoding::Utf8,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Encoding;

    #[test]
    fn source_is_recognised_with_or_without_a_mark() {
        for encoding in [Encoding::Utf8, Encoding::Utf16, Encoding::Utf32] {
            for bytes in ["// é𝑥", "\u{feff}// é𝑥"].map(|text| encoding.encode(text)) {
                assert_eq!(Encoding::of_source(&bytes).decode(&bytes), "// é𝑥", "{encoding:?}");
            }
        }
    }
}
