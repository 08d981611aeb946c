//! Tokens back to text, for `-P`.

use std::fmt::Write;

use hlslc_source::{Interner, SourceMap};

use crate::lexer::scan;
use crate::token::quote;
use crate::{Preprocessed, TokenKind};

/// A longer gap is bridged by `#line`.
const MAX_BLANK_LINES: u32 = 8;

/// Returns source that compiles as the original does, with its errors at the same lines.
pub fn print(source: &Preprocessed, map: &SourceMap, names: &Interner) -> String {
    let mut printer = Printer { text: String::new(), place: None, previous: "" };
    let mut pragmas = source.pragmas.iter().peekable();
    for (index, token) in source.pieces.iter().flat_map(|piece| piece.iter()).chain(&source.tokens).enumerate() {
        while let Some((_, pragma)) = pragmas.next_if(|(position, _)| *position <= index) {
            printer.pragma(pragma);
        }
        match token.kind {
            TokenKind::PragmaRowMajor => printer.pragma("pack_matrix(row_major)"),
            TokenKind::PragmaColumnMajor => printer.pragma("pack_matrix(column_major)"),
            TokenKind::End => printer.end_line(),
            _ => {
                if let Some(location) =
                    map.locate(token.span).filter(|_| token.starts_line || printer.previous.is_empty())
                {
                    printer.move_to(location.file, location.line);
                    let indentation = location.line_text.len() - location.line_text.trim_ascii_start().len();
                    printer.text.push_str(&location.line_text[..indentation]);
                }
                printer.token(token.spelling(names), token.follows_space);
            }
        }
    }
    printer.text
}

struct Printer<'a> {
    text: String,
    /// The file and line that a reader would take the end of the text to be at.
    place: Option<(&'a str, u32)>,
    /// The last token of the current line.
    previous: &'a str,
}

impl<'a> Printer<'a> {
    fn end_line(&mut self) {
        if !std::mem::take(&mut self.previous).is_empty() {
            self.text.push('\n');
            self.place = self.place.map(|(file, line)| (file, line.saturating_add(1)));
        }
    }

    fn pragma(&mut self, pragma: &str) {
        self.end_line();
        let _ = writeln!(self.text, "#pragma {pragma}");
        self.place = None;
    }

    fn move_to(&mut self, file: &'a str, line: u32) {
        self.end_line();
        let gap = self.place.filter(|place| place.0 == file).and_then(|place| line.checked_sub(place.1));
        match gap {
            Some(gap @ 0..=MAX_BLANK_LINES) => self.text.extend((0..gap).map(|_| '\n')),
            _ => self.text.push_str(&format!("#line {line} {}\n", quote(file))),
        }
        self.place = Some((file, line));
    }

    fn token(&mut self, spelling: &'a str, follows_space: bool) {
        if !self.previous.is_empty() && (follows_space || would_merge(self.previous, spelling)) {
            self.text.push(' ');
        }
        self.text.push_str(spelling);
        self.previous = spelling;
    }
}

fn would_merge(left: &str, right: &str) -> bool {
    let joined = [left, right].concat();
    let starts_something_else = ["//", "/*", ".."].iter().any(|start| joined.starts_with(start));
    starts_something_else || scan(&joined, 0).1 != left.len()
}
