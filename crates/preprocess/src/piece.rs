//! Runs of tokens that compilations share, so that a header's are neither copied nor compared again.

use std::ops::{Deref, Range};
use std::sync::Arc;

use crate::Token;

#[derive(Clone, Debug)]
pub struct Piece {
    whole: Arc<Vec<Token>>,
    range: Range<usize>,
}

impl Piece {
    pub fn new(mut tokens: Vec<Token>) -> Piece {
        tokens.shrink_to_fit();
        Piece { range: 0..tokens.len(), whole: Arc::new(tokens) }
    }

    /// Keeps the first `count` tokens, and gives the rest.
    pub fn split_off(&mut self, count: usize) -> Piece {
        let middle = self.range.start + count;
        Piece { whole: self.whole.clone(), range: middle..std::mem::replace(&mut self.range.end, middle) }
    }

    /// How much memory it keeps alive.
    pub fn bytes(&self) -> usize {
        size_of::<Piece>() + size_of_val(&self.whole[..])
    }
}

impl Deref for Piece {
    type Target = [Token];

    fn deref(&self) -> &[Token] {
        &self.whole[self.range.clone()]
    }
}
