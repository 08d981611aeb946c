//! The digest that "signs" a container: MD5's compression function with padding of Microsoft's own.

use md5::block_api::compress;

const BLOCK: usize = 64;

pub(crate) fn digest(data: &[u8]) -> [u8; 16] {
    let mut state = [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476];
    let (blocks, rest) = data.as_chunks::<BLOCK>();
    compress(&mut state, blocks);

    // The last block starts with the length in bits and ends with a second form of it. What is left of the data goes
    // between them where it fits, and otherwise in a block of its own.
    let mut last = [0; BLOCK];
    if rest.len() < BLOCK - 8 {
        copy_terminated(&mut last[4..], rest);
    } else {
        let mut block = [0; BLOCK];
        copy_terminated(&mut block, rest);
        compress(&mut state, &[block]);
    }
    let length = data.len() as u32;
    last[..4].copy_from_slice(&(length << 3).to_le_bytes());
    last[BLOCK - 4..].copy_from_slice(&(length << 1 | 1).to_le_bytes());
    compress(&mut state, &[last]);
    std::array::from_fn(|i| state[i / 4].to_le_bytes()[i % 4])
}

fn copy_terminated(block: &mut [u8], data: &[u8]) {
    block[..data.len()].copy_from_slice(data);
    block[data.len()] = 0x80;
}

#[cfg(test)]
mod tests {
    use crate::{Container, Tag, push_words};

    fn digest_of_root_signature(words: &[u32]) -> u128 {
        let (mut container, mut contents) = (Container::default(), Vec::new());
        push_words(&mut contents, words);
        container.add(Tag::ROOT_SIGNATURE, contents);
        u128::from_be_bytes(*container.signed()[4..].first_chunk().unwrap())
    }

    /// The digests are those that Microsoft's compiler gives the same two containers.
    #[test]
    fn both_forms_of_padding_match_the_validator() {
        assert_eq!(digest_of_root_signature(&[2, 0, 24, 0, 24, 0]), 0xcb82187939dbc18393dc7e325b086331);
        let needs_two_blocks = [2, 3, 24, 0, 96, 0, 1, 0, 60, 2, 0, 72, 2, 0, 84, 0, 0, 1, 1, 0, 0, 2, 0, 0];
        assert_eq!(digest_of_root_signature(&needs_two_blocks), 0x8bc0bc646af89868fd6433812e2c9a24);
    }
}
