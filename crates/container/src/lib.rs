//! The DXContainer file format: its parts, as Microsoft's validator recomputes them, and its digest.

mod container;
pub mod debug;
mod digest;
pub mod flags;
pub mod metadata;
pub mod node;
mod order;
pub mod packing;
pub mod pipeline_state;
pub mod runtime_data;
pub mod signature;

pub use container::{
    Container, Tag, ValidatorVersion, program_bitcode, program_part, program_part_like, program_stage, shader_hash_part,
};

fn push_words(bytes: &mut Vec<u8>, words: &[u32]) {
    bytes.extend(words.iter().flat_map(|word| word.to_le_bytes()));
}

fn word_at(bytes: &[u8], offset: usize) -> Option<u32> {
    bytes.get(offset..)?.first_chunk().copied().map(u32::from_le_bytes)
}

/// The text from an offset up to the next zero.
fn text_at(bytes: &[u8], offset: usize) -> Option<String> {
    Some(std::ffi::CStr::from_bytes_until_nul(bytes.get(offset..)?).ok()?.to_string_lossy().into_owned())
}

fn push_text(bytes: &mut Vec<u8>, text: &str) {
    bytes.extend(text.bytes().chain([0]));
}

fn pad_to_word(bytes: &mut Vec<u8>) {
    bytes.resize(bytes.len().next_multiple_of(4), 0);
}

#[cfg(test)]
fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}
