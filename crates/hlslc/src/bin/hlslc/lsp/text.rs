//! Offsets in a text, and the protocol's positions, whose columns count UTF-16 code units.

use std::ops::Range;

use serde_json::{Value, json};

pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Lines<'a> {
        let ends = text.match_indices(['\n', '\r']).filter(|&(at, _)| !text[at..].starts_with("\r\n"));
        Lines { text, starts: [0].into_iter().chain(ends.map(|(at, _)| at + 1)).collect() }
    }

    /// Without its ending. A line past the last is empty, at the end.
    pub fn line(&self, line: usize) -> Range<usize> {
        let [start, end] =
            [line, line.saturating_add(1)].map(|line| self.starts.get(line).copied().unwrap_or(self.text.len()));
        start..start + self.text[start..end].trim_end_matches(['\n', '\r']).len()
    }

    pub fn offset(&self, position: &Value) -> Option<usize> {
        let (line, mut units) =
            (self.line(position["line"].as_u64()? as usize), position["character"].as_u64()? as i64);
        let mut characters = self.text[line.clone()].char_indices();
        let past = characters.find(|(_, character)| {
            units -= character.len_utf16() as i64;
            units < 0
        });
        Some(past.map_or(line.end, |(at, _)| line.start + at))
    }

    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let start = self.starts[line];
        let before = self.text[start..].char_indices().take_while(|(at, _)| start + at < offset);
        (line, before.map(|(_, character)| character.len_utf16()).sum())
    }

    pub fn range(&self, bytes: Range<usize>) -> Value {
        let [start, end] = [bytes.start, bytes.end].map(|offset| self.line_and_column(offset));
        json!({"start": {"line": start.0, "character": start.1}, "end": {"line": end.0, "character": end.1}})
    }
}

/// Applies one of `didChange`'s changes.
pub fn change(mut text: String, change: &Value) -> Option<String> {
    let (new, range) = (change["text"].as_str()?, &change["range"]);
    if range.is_null() {
        return Some(new.into());
    }
    let lines = Lines::new(&text);
    let (start, end) = (lines.offset(&range["start"])?, lines.offset(&range["end"])?);
    text.replace_range(start.min(end)..end, new);
    Some(text)
}
