//! A file's tokens, found once for all the compilations that read it.

use std::sync::Arc;

use hlslc_source::Interner;

use crate::lexer::Lexer;
use crate::{Token, TokenKind};

/// What the lexer makes of a file when nothing is skipped. A directive can make it go another way, so this is only a
/// record of what lexing from some positions gives, and the lexer does its own work from any other.
pub(crate) struct Lexed {
    /// Their offsets count from the start of the file. One that the lexer must find for itself has the kind `End`.
    tokens: Vec<Token>,
    /// Where lexing starts for each token, and then where the last one ends.
    bounds: Vec<u32>,
}

impl Lexed {
    pub fn bytes(&self) -> usize {
        self.tokens.capacity() * size_of::<Token>() + self.bounds.capacity() * size_of::<u32>()
    }

    pub fn new(text: &Arc<str>, names: &mut Interner) -> Lexed {
        let mut lexed = Lexed { tokens: Vec::new(), bounds: Vec::new() };
        let mut lexer = Lexer::new(text.clone(), 0, None);
        // The first token starts a line for a reason that is not in the text before it.
        lexer.next(names);
        loop {
            lexed.bounds.push(lexer.span().offset());
            match lexer.next(names) {
                Token { kind: TokenKind::End, .. } => {
                    lexed.tokens.shrink_to_fit();
                    return lexed;
                }
                // Replaying it would lose a warning.
                token if !std::mem::take(&mut lexer.oddities).is_empty() => {
                    lexed.tokens.push(Token { kind: TokenKind::End, ..token })
                }
                token => lexed.tokens.push(token),
            }
        }
    }
}

/// One reading of a lexed file.
pub(crate) struct Replay {
    lexed: Arc<Lexed>,
    next: usize,
}

impl Replay {
    pub fn new(lexed: Arc<Lexed>) -> Replay {
        Replay { next: 0, lexed }
    }

    /// The token that lexing from `position` gives, and where it ends.
    #[inline(always)]
    pub fn token_at<const ACROSS_LINES: bool>(&mut self, position: u32, base: u32) -> Option<(Token, u32)> {
        if self.lexed.bounds[self.next] != position {
            self.seek(position)?;
        }
        let token = *self
            .lexed
            .tokens
            .get(self.next)
            .filter(|token| (token.kind != TokenKind::End) & (ACROSS_LINES || !token.starts_line))?;
        self.next += 1;

        let span = token.span.moved(base);
        Some((Token { span, ..token }, self.lexed.bounds[self.next]))
    }

    /// As [`plain::copy_tokens`](crate::plain::copy_tokens).
    #[inline(always)]
    pub fn copy_tokens(
        &mut self,
        base: u32,
        position: usize,
        output: &mut Vec<Token>,
        most: usize,
        is_special: impl Fn(&Token) -> bool,
    ) -> (usize, Option<Token>) {
        let lexed = &*self.lexed;
        if lexed.bounds[self.next] as usize != position {
            return (position, None);
        }
        let (mut next, mut special) = (self.next, None);
        for token in lexed.tokens[next..].iter().take(most - output.len() - 1) {
            if matches!(token.kind, TokenKind::End | TokenKind::Unknown | TokenKind::Hash) {
                break;
            }
            next += 1;

            let token = Token { span: token.span.moved(base), ..*token };
            if is_special(&token) {
                special = Some(token);
                break;
            }
            output.push(token);
        }
        self.next = next;
        (lexed.bounds[next] as usize, special)
    }

    #[inline(never)]
    fn seek(&mut self, position: u32) -> Option<()> {
        const NEAR: usize = 8;
        let ahead = &self.lexed.bounds[self.next..];
        let ahead = if ahead.get(NEAR).is_some_and(|&bound| bound > position) { &ahead[..NEAR] } else { ahead };
        self.next += ahead.binary_search(&position).ok()?;
        Some(())
    }
}
