//! The words, strings and punctuation of one line.

use std::str::FromStr;

use crate::Result;

/// What is left of the line.
#[derive(Clone, Copy)]
pub struct Line<'a>(&'a str);

fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || matches!(letter, '_' | '.' | '-')
}

impl<'a> Line<'a> {
    pub fn new(text: &'a str) -> Line<'a> {
        Line(text.trim())
    }

    pub fn is_over(self) -> bool {
        self.0.is_empty() || self.0.starts_with("//")
    }

    pub fn lacks<T>(self, wanted: &str) -> Result<T> {
        Err(format!("expected {wanted} at `{}`", self.0))
    }

    fn advance(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.0.split_at(length);
        self.0 = rest.trim_start();
        taken
    }

    /// The identifier or number that comes next. Empty if there is none.
    pub fn peek(self) -> &'a str {
        &self.0[..self.0.find(|letter| !is_in_word(letter)).unwrap_or(self.0.len())]
    }

    pub fn word(&mut self) -> &'a str {
        self.advance(self.peek().len())
    }

    /// Takes a whole word, or punctuation.
    pub fn eat(&mut self, text: &str) -> bool {
        let is_next = if text.chars().all(is_in_word) { self.peek() == text } else { self.0.starts_with(text) };
        if is_next {
            self.advance(text.len());
        }
        is_next
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { self.lacks(&format!("`{text}`")) }
    }

    pub fn number<T: FromStr>(&mut self) -> Result<T> {
        let before = *self;
        self.word().parse().or_else(|_| before.lacks(std::any::type_name::<T>()))
    }

    /// An identifier, or a string as `Debug` prints one.
    pub fn name(&mut self) -> Result<String> {
        let Some(quoted) = self.0.strip_prefix('"') else {
            return if self.peek().is_empty() { self.lacks("a name") } else { Ok(self.word().to_owned()) };
        };
        let (mut letters, mut text) = (quoted.chars(), String::new());
        loop {
            let letter = match letters.next() {
                Some('"') => break,
                Some('\\') => unescape(&mut letters),
                other => other,
            };
            text.push(letter.map_or_else(|| self.lacks("a well-formed string"), Ok)?);
        }
        self.0 = letters.as_str().trim_start();
        Ok(text)
    }

    /// Items between commas, up to and with the closing bracket.
    pub fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }
}

fn unescape(letters: &mut std::str::Chars) -> Option<char> {
    match letters.next()? {
        'n' => Some('\n'),
        'r' => Some('\r'),
        't' => Some('\t'),
        '0' => Some('\0'),
        'u' => {
            let digits: String = letters.skip(1).take_while(|&letter| letter != '}').collect();
            char::from_u32(u32::from_str_radix(&digits, 16).ok()?)
        }
        letter => Some(letter),
    }
}
