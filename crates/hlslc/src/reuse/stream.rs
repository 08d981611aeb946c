//! Tokens in pieces, which are compared at no cost where two streams have the very same piece.

use std::collections::VecDeque;

use hlslc_preprocess::{Piece, Token};

/// No piece is empty.
#[derive(Default)]
pub(super) struct Stream(VecDeque<Piece>);

impl Stream {
    pub fn new(pieces: &[Piece]) -> Stream {
        Stream(pieces.iter().cloned().collect())
    }

    pub fn pieces(&self) -> impl Iterator<Item = &Piece> {
        self.0.iter()
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|piece| piece.len()).sum()
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().map(Piece::bytes).sum()
    }

    pub fn first(&self) -> Option<Token> {
        self.0.front().map(|piece| piece[0])
    }

    /// Removes this many tokens from the start, and gives them.
    pub fn take_first(&mut self, mut count: usize) -> Stream {
        let mut first = VecDeque::new();
        while count > 0
            && let Some(mut piece) = self.0.pop_front()
        {
            if count < piece.len() {
                self.0.push_front(piece.split_off(count));
            }
            count -= piece.len();
            first.push_back(piece);
        }
        Stream(first)
    }

    /// How many tokens the two start with alike.
    pub fn common_length(&self, other: &Stream) -> usize {
        let (mut pieces, mut runs, mut length) = ([self.0.iter(), other.0.iter()], [&[][..]; 2], 0);
        loop {
            for (run, pieces) in runs.iter_mut().zip(&mut pieces).filter(|(run, _)| run.is_empty()) {
                let Some(piece) = pieces.next() else { return length };
                *run = &piece[..];
            }
            let overlap = runs[0].len().min(runs[1].len());
            let alike = if runs[0].as_ptr() == runs[1].as_ptr() { overlap } else { common_length(runs[0], runs[1]) };
            length += alike;
            if alike < overlap {
                return length;
            }
            runs = runs.map(|run| &run[overlap..]);
        }
    }
}

fn common_length(one: &[Token], other: &[Token]) -> usize {
    /// Comparing this many without a branch for each lets the compiler use wide instructions.
    const RUN: usize = 16;
    let is_same = |(one, other): &(&[Token], &[Token])| one.iter().zip(*other).fold(true, |all, (a, b)| all & (a == b));
    let runs = RUN * one.chunks_exact(RUN).zip(other.chunks_exact(RUN)).take_while(is_same).count();
    runs + one[runs..].iter().zip(&other[runs..]).take_while(|(a, b)| a == b).count()
}

/// The tokens from `start` on, side by side. They are copied to `room` unless they already are so.
pub(crate) fn tokens_from<'a>(mut pieces: &'a [Piece], mut start: usize, room: &'a mut Vec<Token>) -> &'a [Token] {
    while let [first, later @ ..] = pieces
        && start >= first.len()
    {
        (pieces, start) = (later, start - first.len());
    }
    if let [only] = pieces {
        return &only[start..];
    }
    room.clear();
    pieces.iter().for_each(|piece| room.extend_from_slice(&piece[std::mem::take(&mut start)..]));
    room
}
