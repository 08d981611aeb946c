//! Text to tokens, and fast skipping of text that needs none.

use std::sync::Arc;

use hlslc_source::{Interner, Span, Symbol};
use memchr::{memchr, memchr3, memmem, memrchr};

use crate::lexed::{Lexed, Replay};
use crate::oddity::Oddity;
use crate::{Token, TokenKind, limits, plain};

static IDENTIFIER_BYTE: [bool; 256] = {
    let mut table = [false; 256];
    let mut index = 0;
    while index < 256 {
        let byte = index as u8;
        table[index] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        index += 1;
    }
    table
};

/// The bytes that can start white space, a comment or a line splice.
static MAY_BE_SPACE: [bool; 256] = {
    let mut table = [false; 256];
    let mut index = 0;
    while index < 256 {
        table[index] = matches!(index as u8, 0..=b' ' | b'/' | b'\\' | 0x80..);
        index += 1;
    }
    table
};

/// Times a byte, that byte eight times over.
const EACH_BYTE: u64 = u64::MAX / 0xff;

/// Advances eight bytes at a time, up to the first byte that `stops` leaves nonzero or to the last seven of the text.
#[inline(always)]
fn skip_words(bytes: &[u8], mut position: usize, stops: impl Fn(u64) -> u64) -> usize {
    while let Some(&word) = bytes[position..].first_chunk() {
        match stops(u64::from_le_bytes(word)) {
            0 => position += 8,
            found => return position + found.trailing_zeros() as usize / 8,
        }
    }
    position
}

fn spaces_end(bytes: &[u8], first: usize) -> usize {
    skip_words(bytes, first + 1, |word| word ^ (EACH_BYTE * u64::from(b' ')))
}

/// Sets the top bit of each byte that is not an ASCII letter, a digit or `_`.
#[inline(always)]
fn outside_identifier(word: u64) -> u64 {
    let ascii = word & (EACH_BYTE * 0x7f);
    let at_least = |bytes: u64, low: u8| bytes + EACH_BYTE * u64::from(0x80 - low);
    let within = |bytes, low, high: u8| at_least(bytes, low) & !at_least(bytes, high + 1);
    let lowercase = ascii | (EACH_BYTE * 0x20);
    let inside = within(lowercase, b'a', b'z') | within(ascii, b'0', b'9') | within(ascii, b'_', b'_');
    (!inside | word) & (EACH_BYTE * 0x80)
}

pub(crate) struct Lexer {
    text: Arc<str>,
    /// The span offset of the first byte.
    base: u32,
    position: usize,
    starts_line: bool,
    follows_space: bool,
    replay: Option<Replay>,
    /// The start of a comment that ran to the end of the file.
    pub unterminated_comment: Option<Span>,
    pub oddities: Vec<(Span, Oddity)>,
}

impl Lexer {
    pub fn new(text: Arc<str>, base: u32, lexed: Option<Arc<Lexed>>) -> Lexer {
        let replay = lexed.map(Replay::new);
        let (unterminated_comment, oddities) = Default::default();
        Lexer {
            text,
            base,
            position: 0,
            starts_line: true,
            follows_space: false,
            replay,
            unterminated_comment,
            oddities,
        }
    }

    /// Another lexer at the start of the same text.
    pub fn restarted(&self) -> Lexer {
        Lexer::new(self.text.clone(), self.base, None)
    }

    #[cold]
    fn note(&mut self, position: usize, oddity: Oddity) {
        if self.oddities.len() < limits::ODDITIES {
            self.oddities.push((Span::new(self.base + position as u32, 1), oddity));
        }
    }

    /// Notes what is odd about the line splice from `backslash` up to `end`.
    fn check_splice(&mut self, backslash: usize, end: usize) {
        if !matches!(&self.text.as_bytes()[backslash + 1..end], b"\n" | b"\r\n") {
            self.note(backslash, Oddity::SpaceAfterBackslash);
        }
    }

    pub fn span(&self) -> Span {
        Span::at(self.base + self.position as u32)
    }

    /// The next token, on whichever line.
    #[inline(always)]
    pub fn next(&mut self, names: &mut Interner) -> Token {
        if let Some(token) = self.replayed::<true>() {
            return token;
        }
        self.skip_space::<true>();
        self.token(names)
    }

    /// Appends a run of ordinary tokens to `output`, none of which `is_special`, and returns the token after them. It leaves
    /// `output` shorter than `most`.
    #[inline(always)]
    pub fn next_after_plain(
        &mut self,
        names: &mut Interner,
        output: &mut Vec<Token>,
        most: usize,
        is_special: impl Fn(&Token) -> bool,
    ) -> Token {
        if !self.starts_line && !self.follows_space {
            let (end, special) = match &mut self.replay {
                Some(replay) => replay.copy_tokens(self.base, self.position, output, most, is_special),
                None => plain::copy_tokens(&self.text, self.base, self.position, names, output, most, is_special),
            };
            self.position = end;
            if let Some(token) = special {
                return token;
            }
        }
        self.next(names)
    }

    #[inline(always)]
    fn replayed<const ACROSS_LINES: bool>(&mut self) -> Option<Token> {
        let (mut token, end) = self.replay.as_mut()?.token_at::<ACROSS_LINES>(self.position as u32, self.base)?;
        token.starts_line |= std::mem::take(&mut self.starts_line);
        token.follows_space |= std::mem::take(&mut self.follows_space);
        self.position = end as usize;
        Some(token)
    }

    /// The next token of a directive. The line's ending is left unread.
    pub fn next_in_line(&mut self, names: &mut Interner) -> Option<Token> {
        if let Some(token) = self.replayed::<false>() {
            return Some(token);
        }
        self.skip_space::<false>();
        (!matches!(self.byte(), None | Some(b'\n'))).then(|| self.token(names))
    }

    /// The first byte of the next token, on whichever line.
    pub fn peek(&mut self) -> Option<u8> {
        self.skip_space::<true>();
        self.byte()
    }

    /// Reads `"name"` or `<name>`, in which a backslash escapes nothing, and returns it with its delimiters.
    pub fn header_name(&mut self) -> Option<(String, Span)> {
        self.skip_space::<false>();
        let closer = match self.byte()? {
            b'"' => '"',
            b'<' => '>',
            _ => return None,
        };
        let (rest, start) = (&self.text[self.position..], self.span().offset());
        let end = 1 + rest[1..].find([closer, '\n'])?;
        rest[end..].starts_with(closer).then(|| {
            self.position += end + 1;
            (rest[..=end].to_owned(), Span::new(start, end as u32 + 1))
        })
    }

    /// The rest of the line as it is written.
    pub fn rest_of_line(&mut self) -> String {
        let start = self.position;
        self.position = logical_line_end(self.text.as_bytes(), start);
        without_splices(&self.text[start..self.position]).trim().to_owned()
    }

    /// Moves to the end of the line, minding comments and strings but making no tokens.
    pub fn skip_line(&mut self) {
        loop {
            let bytes = self.text.as_bytes();
            let Some(distance) = memchr3(b'\n', b'/', b'"', &bytes[self.position..]) else {
                self.position = bytes.len();
                return;
            };
            self.position += distance;
            match bytes[self.position] {
                b'\n' if splice_start(bytes, self.position).is_none() => return,
                b'"' => self.position = quoted_end(bytes, self.position).unwrap_or_else(|line_end| line_end),
                b'/' if matches!(bytes.get(self.position + 1), Some(b'/' | b'*')) => self.skip_comment(),
                _ => self.position += 1,
            }
        }
    }

    /// Drops what a directive left unread, unless reading has already moved on to a later line.
    pub fn skip_line_of_directive(&mut self) {
        if !self.starts_line {
            self.skip_line();
        }
    }

    /// Skips inactive text up to the next directive and returns its name, or `None` at the end of the file.
    pub fn next_directive(&mut self, names: &mut Interner) -> Option<Token> {
        loop {
            self.skip_line();
            if self.peek()? == b'#' {
                self.position += 1;
                if let Some(name) = self.next_in_line(names) {
                    return Some(name);
                }
            }
        }
    }

    #[inline]
    fn byte(&self) -> Option<u8> {
        self.text.as_bytes().get(self.position).copied()
    }

    #[inline(always)]
    fn skip_space<const ACROSS_LINES: bool>(&mut self) {
        let bytes = self.text.as_bytes();
        // Most tokens follow one space or none, and a branch on which would be mispredicted half of the time.
        let is_space = bytes.get(self.position) == Some(&b' ');
        self.position += usize::from(is_space);
        self.follows_space |= is_space;
        if bytes.get(self.position).is_some_and(|&byte| MAY_BE_SPACE[usize::from(byte)]) {
            self.skip_more_space::<ACROSS_LINES>();
        }
    }

    #[inline(never)]
    fn skip_more_space<const ACROSS_LINES: bool>(&mut self) {
        loop {
            let bytes = self.text.as_bytes();
            match bytes.get(self.position) {
                Some(b' ') => self.position = spaces_end(bytes, self.position),
                // Some editors end a file with Ctrl-Z.
                Some(b'\t' | b'\r' | 0x0b | 0x0c | 0x1a) => self.position += 1,
                Some(0) => {
                    self.note(self.position, Oddity::Null);
                    self.position += self.text[self.position..].bytes().take_while(|&byte| byte == 0).count();
                }
                Some(b'\n') if ACROSS_LINES => {
                    self.position += 1;
                    self.starts_line = true;
                }
                Some(b'/') if matches!(bytes.get(self.position + 1), Some(b'/' | b'*')) => self.skip_comment(),
                Some(b'\\') => match splice_end(bytes, self.position) {
                    Some(end) => {
                        self.check_splice(self.position, end);
                        self.position = end;
                        continue;
                    }
                    None => return,
                },
                Some(0x80..) => match self.text[self.position..].chars().next() {
                    Some(mark @ '\u{feff}') => self.position += mark.len_utf8(),
                    Some(space) if space.is_whitespace() => {
                        self.note(self.position, Oddity::UnicodeSpace);
                        self.position += space.len_utf8();
                    }
                    _ => return,
                },
                _ => return,
            }
            self.follows_space = true;
        }
    }

    fn skip_comment(&mut self) {
        if self.text.as_bytes()[self.position + 1] == b'/' {
            self.skip_line_comment()
        } else {
            self.skip_block_comment()
        }
    }

    fn skip_line_comment(&mut self) {
        while let Some(distance) = memchr(b'\n', &self.text.as_bytes()[self.position..]) {
            self.position += distance;
            let Some(backslash) = splice_start(self.text.as_bytes(), self.position) else { return };
            self.position += 1;
            self.check_splice(backslash, self.position);
            let next_line = || self.text[self.position..].trim_start_matches([' ', '\t']);
            if !self.text.as_bytes()[backslash - 1].is_ascii() && !next_line().starts_with(['/', '\r', '\n']) {
                self.note(backslash, Oddity::DoubtfulSplice);
            }
        }
        self.position = self.text.len();
    }

    fn skip_block_comment(&mut self) {
        let mut from = (self.position + 3).min(self.text.len());
        while let Some(distance) = memchr(b'/', &self.text.as_bytes()[from..]) {
            let (bytes, slash) = (self.text.as_bytes(), from + distance);
            from = slash + 1;
            if bytes[slash - 1] == b'*' {
                self.position = from;
                return;
            } else if bytes[from..].starts_with(b"*") && !bytes[from..].starts_with(b"*/") {
                self.note(slash, Oddity::NestedComment);
            }
        }
        self.unterminated_comment = Some(self.span());
        self.position = self.text.len();
    }

    #[inline(always)]
    fn token(&mut self, names: &mut Interner) -> Token {
        let start = self.position;
        let (mut kind, end) = scan(&self.text, start);
        self.position = end;
        let text = if self.byte() == Some(b'\\') || matches!(kind, TokenKind::String | TokenKind::Character) {
            self.spliced_token(start, &mut kind, names)
        } else {
            symbol(kind, &self.text[start..end], names)
        };
        let (starts_line, follows_space) = (self.starts_line, self.follows_space);
        (self.starts_line, self.follows_space) = (false, false);
        let span = Span::new(self.base + start as u32, (self.position - start) as u32);
        Token { kind, text, span, starts_line, follows_space, no_expand: false }
    }

    /// Finishes a token that a backslash may continue on the next line.
    #[cold]
    fn spliced_token(&mut self, start: usize, kind: &mut TokenKind, names: &mut Interner) -> Symbol {
        let mut spelling = without_splices(&self.text[start..self.position]);
        if matches!(kind, TokenKind::String | TokenKind::Character | TokenKind::Unknown) {
            return names.intern(&spelling);
        }
        let (mut ahead, mut length, mut splices) = (self.position, spelling.len(), Vec::new());
        loop {
            while let Some(end) = splice_end(self.text.as_bytes(), ahead) {
                splices.push((ahead, end));
                ahead = end;
            }
            // Whole words are taken at once, so that a long one is not scanned once for each letter.
            let rest = &self.text.as_bytes()[ahead..];
            let word = rest.iter().take_while(|&&byte| IDENTIFIER_BYTE[usize::from(byte)]).count();
            let Some(piece) = self.text.get(ahead..ahead + word.max(1)) else { break };
            spelling.push_str(piece);
            ahead += piece.len();
            if *kind != TokenKind::Identifier || word == 0 {
                let (longer_kind, end) = scan(&spelling, 0);
                if end < spelling.len() {
                    break;
                }
                *kind = longer_kind;
            }
            (self.position, length) = (ahead, spelling.len());
            splices.drain(..).for_each(|(backslash, end)| self.check_splice(backslash, end));
        }
        symbol(*kind, &spelling[..length], names)
    }
}

#[inline(always)]
pub(crate) fn symbol(kind: TokenKind, spelling: &str, names: &mut Interner) -> Symbol {
    use TokenKind::*;
    if matches!(kind, Identifier | Number | String | Character | Unknown) {
        names.intern(spelling)
    } else {
        Symbol::EMPTY
    }
}

/// If a backslash at `position` joins two lines, the start of the second.
fn splice_end(bytes: &[u8], position: usize) -> Option<usize> {
    let rest = bytes[position..].strip_prefix(b"\\")?;
    let blanks = rest.iter().take_while(|byte| matches!(byte, b' ' | b'\t' | b'\r')).count();
    (rest.get(blanks) == Some(&b'\n') && !is_half_a_character(bytes, position)).then_some(position + blanks + 2)
}

/// In Shift-JIS, Big5 and GBK, the second byte of many a character is that of a backslash. Decoding such a line as UTF-8
/// leaves a replacement character somewhere in it, but not always just before the backslash.
fn is_half_a_character(bytes: &[u8], backslash: usize) -> bool {
    let before = &bytes[..backslash];
    let line = || &before[memrchr(b'\n', before).unwrap_or(0)..];
    before.last().is_some_and(|byte| !byte.is_ascii()) && memmem::find(line(), "\u{fffd}".as_bytes()).is_some()
}

/// The backslash that joins the next line to the one that ends at `newline`.
fn splice_start(bytes: &[u8], newline: usize) -> Option<usize> {
    let last = bytes[..newline].iter().rposition(|byte| !matches!(byte, b' ' | b'\t' | b'\r'))?;
    (bytes[last] == b'\\' && !is_half_a_character(bytes, last)).then_some(last)
}

fn logical_line_end(bytes: &[u8], mut position: usize) -> usize {
    while let Some(distance) = memchr(b'\n', &bytes[position..]) {
        position += distance;
        if splice_start(bytes, position).is_none() {
            return position;
        }
        position += 1;
    }
    bytes.len()
}

fn without_splices(text: &str) -> String {
    let (mut joined, mut copied) = (String::with_capacity(text.len()), 0);
    for backslash in memchr::memchr_iter(b'\\', text.as_bytes()) {
        if let Some(end) = splice_end(text.as_bytes(), backslash) {
            joined.push_str(&text[copied..backslash]);
            copied = end;
        }
    }
    joined + &text[copied..]
}

/// The end of the string or character literal that opens at `start`. If the line ends first, the error is that end.
fn quoted_end(bytes: &[u8], start: usize) -> Result<usize, usize> {
    let mut position = start + 1;
    loop {
        match bytes.get(position) {
            None | Some(b'\n') => return Err(position.min(bytes.len())),
            Some(b'\\') => position = splice_end(bytes, position).unwrap_or(position + 2),
            Some(&byte) if byte == bytes[start] => return Ok(position + 1),
            Some(_) => position += 1,
        }
    }
}

/// The kind and end of the token that starts at `start`.
#[inline(always)]
pub(crate) fn scan(text: &str, start: usize) -> (TokenKind, usize) {
    let bytes = text.as_bytes();
    let Some(&first) = bytes.get(start) else { return (TokenKind::End, start) };
    match first {
        b'0'..=b'9' => (TokenKind::Number, number_end(bytes, start)),
        _ if IDENTIFIER_BYTE[usize::from(first)] => (TokenKind::Identifier, identifier_end(text, start)),
        b'.' if bytes.get(start + 1).is_some_and(u8::is_ascii_digit) => (TokenKind::Number, number_end(bytes, start)),
        b'"' | b'\'' => match quoted_end(bytes, start) {
            Ok(end) => (if first == b'"' { TokenKind::String } else { TokenKind::Character }, end),
            Err(line_end) => (TokenKind::Unknown, line_end),
        },
        0x80.. => match identifier_end(text, start) {
            end if end > start => (TokenKind::Identifier, end),
            _ => (TokenKind::Unknown, start + text[start..].chars().next().map_or(1, char::len_utf8)),
        },
        _ => {
            let after = |distance: usize| bytes.get(start + distance).copied().unwrap_or(0);
            let (kind, length) = punctuator(first, after(1), after(2));
            (kind, start + length)
        }
    }
}

#[inline(always)]
fn identifier_end(text: &str, start: usize) -> usize {
    let bytes = text.as_bytes();
    let mut position = skip_words(bytes, start, outside_identifier);
    loop {
        match bytes.get(position) {
            Some(&byte) if IDENTIFIER_BYTE[usize::from(byte)] => position += 1,
            Some(0x80..) => match text[position..].chars().next() {
                Some(letter) if letter.is_alphanumeric() => position += letter.len_utf8(),
                _ => return position,
            },
            _ => return position,
        }
    }
}

fn number_end(bytes: &[u8], start: usize) -> usize {
    let is_hexadecimal = matches!(bytes.get(start + 1), Some(b'x' | b'X'));
    let (mut position, mut has_point) = (start, false);
    while let Some(&byte) = bytes.get(position) {
        let continues = match byte {
            b'.' => !std::mem::replace(&mut has_point, true) && !matches!(bytes.get(position + 1), Some(b'x' | b'r')),
            b'#' => bytes[position - 1] == b'.' && bytes.get(position + 1) != Some(&b'#'),
            b'+' | b'-' => bytes[position - 1].to_ascii_lowercase() == if is_hexadecimal { b'p' } else { b'e' },
            _ => IDENTIFIER_BYTE[usize::from(byte)],
        };
        if !continues {
            break;
        }
        position += 1;
    }
    position
}

#[inline(always)]
pub(crate) const fn punctuator(first: u8, second: u8, third: u8) -> (TokenKind, usize) {
    use TokenKind::*;
    match (first, second) {
        (b'(', _) => (LeftParen, 1),
        (b')', _) => (RightParen, 1),
        (b'[', _) => (LeftBracket, 1),
        (b']', _) => (RightBracket, 1),
        (b'{', _) => (LeftBrace, 1),
        (b'}', _) => (RightBrace, 1),
        (b',', _) => (Comma, 1),
        (b';', _) => (Semicolon, 1),
        (b'?', _) => (Question, 1),
        (b'~', _) => (Tilde, 1),
        (b'.', b'.') if third == b'.' => (Ellipsis, 3),
        (b'.', _) => (Dot, 1),
        (b':', b':') => (ColonColon, 2),
        (b':', _) => (Colon, 1),
        (b'!', b'=') => (BangEqual, 2),
        (b'!', _) => (Bang, 1),
        (b'+', b'+') => (PlusPlus, 2),
        (b'+', b'=') => (PlusEqual, 2),
        (b'+', _) => (Plus, 1),
        (b'-', b'-') => (MinusMinus, 2),
        (b'-', b'=') => (MinusEqual, 2),
        (b'-', b'>') => (Arrow, 2),
        (b'-', _) => (Minus, 1),
        (b'*', b'=') => (StarEqual, 2),
        (b'*', _) => (Star, 1),
        (b'/', b'=') => (SlashEqual, 2),
        (b'/', _) => (Slash, 1),
        (b'%', b'=') => (PercentEqual, 2),
        (b'%', _) => (Percent, 1),
        (b'&', b'&') => (AmpAmp, 2),
        (b'&', b'=') => (AmpEqual, 2),
        (b'&', _) => (Amp, 1),
        (b'|', b'|') => (PipePipe, 2),
        (b'|', b'=') => (PipeEqual, 2),
        (b'|', _) => (Pipe, 1),
        (b'^', b'=') => (CaretEqual, 2),
        (b'^', _) => (Caret, 1),
        (b'<', b'<') if third == b'=' => (LessLessEqual, 3),
        (b'<', b'<') => (LessLess, 2),
        (b'<', b'=') => (LessEqual, 2),
        (b'<', _) => (Less, 1),
        (b'>', b'>') if third == b'=' => (GreaterGreaterEqual, 3),
        (b'>', b'>') => (GreaterGreater, 2),
        (b'>', b'=') => (GreaterEqual, 2),
        (b'>', _) => (Greater, 1),
        (b'=', b'=') => (EqualEqual, 2),
        (b'=', _) => (Equal, 1),
        (b'#', b'#') => (HashHash, 2),
        (b'#', _) => (Hash, 1),
        _ => (Unknown, 1),
    }
}
