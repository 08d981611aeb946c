//! Lexes ordinary code a window at a time.
//!
//! Going byte by byte, most of the time is lost to wrong guesses at what the next token is. Here bit masks give the
//! start of every token in a window, and short names and single punctuators take the same path, with no branch between
//! them. Anything rarer is left to the lexer.

use hlslc_source::{Interner, Span};

use crate::lexer::{punctuator, scan, symbol};
use crate::{Token, TokenKind};

const WINDOW: usize = u64::BITS as usize;

/// A bit for each byte of a window, the first lowest.
struct Masks {
    words: u64,
    spaces: u64,
    newlines: u64,
}

impl Masks {
    const LANE: usize = 16;

    #[inline(always)]
    fn new(window: &[u8]) -> Masks {
        /// Each byte's three bits, a lane apart, so that one shift places them all.
        static LANES: [u64; 256] = {
            let mut table = [0; 256];
            let mut index = 0;
            while index < 256 {
                table[index] = match index as u8 {
                    b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' => 1,
                    b' ' | b'\t' | b'\r' => 1 << Masks::LANE,
                    b'\n' => 1 << Masks::LANE | 1 << (2 * Masks::LANE),
                    _ => 0,
                };
                index += 1;
            }
            table
        };
        let mut masks = Masks { words: 0, spaces: 0, newlines: 0 };
        for (part, bytes) in window[..WINDOW].chunks_exact(Masks::LANE).enumerate() {
            let lanes = bytes.iter().rfold(0, |lanes, &byte| lanes * 2 + LANES[usize::from(byte)]);
            let lane = |number: usize| u64::from((lanes >> (number * Masks::LANE)) as u16) << (part * Masks::LANE);
            masks.words |= lane(0);
            masks.spaces |= lane(1);
            masks.newlines |= lane(2);
        }
        masks
    }
}

// The classes of the byte after a token.
const ANY: u8 = 1;
const DIGIT: u8 = 2;
const OPERATOR: u8 = 4;
/// It may splice lines or continue a name.
const RARE: u8 = 8;

#[derive(Clone, Copy)]
struct Rule {
    /// The token that this byte starts.
    kind: TokenKind,
    /// The classes of following byte that call for a closer look.
    unless: u8,
    /// This byte's own classes.
    follows_as: u8,
}

static RULES: [Rule; 256] = {
    let mut table = [Rule { kind: TokenKind::Unknown, unless: ANY, follows_as: ANY }; 256];
    let mut index = 0;
    while index < 256 {
        let byte = index as u8;
        let (kind, _) = punctuator(byte, 0, 0);
        (table[index].kind, table[index].unless) = match byte {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => (TokenKind::Identifier, RARE),
            b'(' | b')' | b'[' | b']' | b'{' | b'}' | b',' | b';' | b'?' | b'~' => (kind, RARE),
            b'.' => (kind, RARE | OPERATOR | DIGIT),
            b':' | b'!' | b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^' | b'<' | b'>' | b'=' => {
                (kind, RARE | OPERATOR)
            }
            _ => (kind, ANY),
        };
        table[index].follows_as |= match byte {
            b'0'..=b'9' => DIGIT,
            b'.' | b':' | b'+' | b'-' | b'*' | b'/' | b'&' | b'|' | b'<' | b'>' | b'=' => OPERATOR,
            b'\\' | b'$' | 0x80.. => RARE,
            _ => 0,
        };
        index += 1;
    }
    table
};

/// Appends the tokens after `position`, which must be where a token ends, and returns where the last one read ends.
///
/// It stops before anything that needs the lexer, or after the first token that `is_special`, which it returns instead.
#[inline(always)]
pub(crate) fn copy_tokens(
    text: &str,
    base: u32,
    mut position: usize,
    names: &mut Interner,
    output: &mut Vec<Token>,
    most: usize,
    is_special: impl Fn(&Token) -> bool,
) -> (usize, Option<Token>) {
    while let Some(window) = text.as_bytes()[position..].first_chunk::<{ WINDOW + 1 }>()
        && output.len() + WINDOW < most
    {
        let Masks { words, spaces, mut newlines } = Masks::new(window);
        let mut starts = !spaces & !(words & words << 1);
        let mut read = 0;
        while starts != 0 {
            let start = starts.trailing_zeros() as usize;
            let word_length = (words >> start).trailing_ones() as usize;
            let mut end = start + word_length.max(1);
            if end >= WINDOW {
                break;
            }
            let Rule { mut kind, unless, .. } = RULES[usize::from(window[start])];
            let before = (1 << start) - 1;
            let symbol = if unless & RULES[usize::from(window[end])].follows_as == 0 {
                starts &= starts - 1;
                names.intern_part(text, position + start, word_length)
            } else {
                let Some(found) = less_plain(text, position + start) else { return (position + read, None) };
                (kind, end) = (found.0, found.1 - position);
                starts &= if end < WINDOW { u64::MAX << end } else { 0 };
                symbol(kind, &text[position + start..position + end], names)
            };
            let token = Token {
                kind,
                text: symbol,
                span: Span::new(base + (position + start) as u32, (end - start) as u32),
                starts_line: newlines & before != 0,
                follows_space: start != read,
                no_expand: false,
            };
            newlines &= !before;
            read = end;
            if is_special(&token) {
                return (position + read, Some(token));
            }
            output.push(token);
        }
        if read == 0 {
            break;
        }
        position += read;
    }
    (position, None)
}

/// The kind and end of a number, a longer operator or an unusual name.
#[inline(never)]
fn less_plain(text: &str, start: usize) -> Option<(TokenKind, usize)> {
    use TokenKind::*;
    let (kind, end) = scan(text, start);
    match (kind, text.as_bytes().get(end)) {
        (String | Character | Unknown | Hash, _) | (Slash, Some(b'/' | b'*')) | (_, Some(b'\\')) => None,
        _ => Some((kind, end)),
    }
}

#[cfg(test)]
mod tests {
    use crate::lexer::Lexer;

    use super::*;

    /// The tokens of `text`, and how many of them the windows gave.
    fn tokens(text: &str, names: &mut Interner, use_windows: bool) -> (Vec<Token>, usize) {
        let (mut lexer, mut tokens, mut singles) = (Lexer::new(text.into(), 7, None), Vec::new(), 0);
        loop {
            let token = match use_windows {
                true => {
                    lexer.next_after_plain(names, &mut tokens, usize::MAX, |token| token.kind == TokenKind::Question)
                }
                false => lexer.next(names),
            };
            if token.kind == TokenKind::End {
                let copied = tokens.len() - singles;
                return (tokens, copied);
            }
            tokens.push(token);
            singles += 1;
        }
    }

    #[test]
    fn windows_give_the_lexers_tokens() {
        let words = ["é", "\u{a0}", "\\\n", "1e", "1.", "seventeen_bytes17", "sixteen_bytes_16", &"w".repeat(70)];
        let pieces: Vec<String> = (0..128).map(|byte| char::from(byte).into()).chain(words.map(String::from)).collect();
        let (mut names, ending) = (Interner::default(), " z;\n".repeat(20));
        for (first, second) in pieces.iter().flat_map(|first| pieces.iter().map(move |second| (first, second))) {
            for (indent, third) in [(0, "="), (1, "."), (2, "5"), (61, "b"), (62, "="), (63, "\n"), (64, " ")] {
                let text = format!(";{:indent$}{first}{second}{third}{ending}", "");
                assert_eq!(tokens(&text, &mut names, true).0, tokens(&text, &mut names, false).0, "{text:?}");
            }
        }
    }

    #[test]
    fn windows_take_most_of_ordinary_code() {
        let text = "\tcolor.rgb += light[i].intensity * 0.5f;\r\n".repeat(100);
        let (tokens, copied) = tokens(&text, &mut Interner::default(), true);
        assert_eq!(tokens.len(), 1300);
        assert!(copied > 1250, "{copied}");
    }
}
