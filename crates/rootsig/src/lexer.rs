//! The words, numbers and punctuation of the text form.

use crate::names::Names;

pub struct Lexer<'a> {
    rest: &'a str,
    token: &'a str,
}

const PUNCTUATION: [char; 5] = ['(', ')', ',', '=', '|'];

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        let rest = text.trim_start();
        let end = rest.find(|c: char| c.is_whitespace() || PUNCTUATION.contains(&c));
        Lexer { rest, token: end.map_or(rest, |end| &rest[..end.max(1)]) }
    }

    /// Empty at the end.
    pub fn peek(&self) -> &'a str {
        self.token
    }

    pub fn advance(&mut self) {
        *self = Lexer::new(&self.rest[self.token.len()..]);
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.peek().eq_ignore_ascii_case(token);
        if found {
            self.advance();
        }
        found
    }

    pub fn expected(&self, what: &str) -> String {
        match self.peek() {
            "" => format!("expected {what} at the end"),
            found => format!("expected {what}, found '{found}'"),
        }
    }

    pub fn expect(&mut self, token: &str) -> Result<(), String> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("'{token}'"))) }
    }

    /// Takes the next token if `read` understands it.
    pub fn read<T>(&mut self, what: &str, read: impl FnOnce(&str) -> Option<T>) -> Result<T, String> {
        let value = read(self.peek()).ok_or_else(|| self.expected(what))?;
        self.advance();
        Ok(value)
    }

    pub fn integer(&mut self) -> Result<u32, String> {
        self.read("an unsigned 32-bit integer", |word| word.parse().ok())
    }

    /// An integer, or the name that stands for the largest one.
    pub fn integer_or(&mut self, name: &str) -> Result<u32, String> {
        if self.eat(name) { Ok(u32::MAX) } else { self.integer() }
    }

    pub fn float(&mut self) -> Result<f32, String> {
        self.read("a number", |word| match word.parse::<i64>() {
            Ok(integer) => Some(integer as f32),
            Err(_) => {
                let value = word.strip_suffix(['f', 'F']).unwrap_or(word).parse::<f64>().ok()? as f32;
                value.is_finite().then_some(value)
            }
        })
    }

    pub fn name(&mut self, names: &Names) -> Result<u32, String> {
        self.read(names.what, |word| names.value(word))
    }

    /// `0`, or names joined by `|`.
    pub fn flags(&mut self, names: &Names) -> Result<u32, String> {
        if self.eat("0") {
            return Ok(0);
        }
        let mut flags = self.name(names)?;
        while self.eat("|") {
            flags |= self.name(names)?;
        }
        Ok(flags)
    }
}
