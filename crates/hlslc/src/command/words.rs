//! Command lines kept in files: response files and the rows of a batch.

use std::sync::Arc;

use crate::files::decode;
use crate::{FileSystem, Includes};

const MAX_RESPONSE_FILES: usize = 256;

pub fn read_text(path: &str) -> Result<Arc<str>, String> {
    FileSystem.read(path).map(|bytes| decode(&bytes)).map_err(|error| format!("cannot read '{path}': {error}"))
}

/// Splits at spaces outside double quotes. `\"` is a quote, and any other backslash is itself, as paths need.
pub fn split(line: &str) -> Result<Vec<String>, String> {
    let (mut words, mut word, mut is_quoted) = (Vec::new(), None::<String>, false);
    let mut characters = line.chars().peekable();
    if line.trim_start().starts_with("//") {
        return Ok(words);
    }
    while let Some(character) = characters.next() {
        match character {
            '#' if word.is_none() => break,
            '"' => {
                is_quoted = !is_quoted;
                word.get_or_insert_default();
            }
            '\\' if characters.next_if_eq(&'"').is_some() => word.get_or_insert_default().push('"'),
            _ if character.is_whitespace() && !is_quoted => words.extend(word.take()),
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    if is_quoted { Err("a quote is not closed".into()) } else { Ok(words) }
}

/// Replaces each `@file` with the words in that file.
pub fn with_response_files(mut arguments: Vec<String>) -> Result<Vec<String>, String> {
    for _ in 0..=MAX_RESPONSE_FILES {
        let Some(index) = arguments.iter().position(|argument| argument.starts_with('@')) else { return Ok(arguments) };
        let (path, mut words) = (&arguments[index][1..], Vec::new());
        for (number, line) in (1..).zip(read_text(path)?.lines()) {
            words.extend(split(line).map_err(|reason| format!("{path}:{number}: {reason}"))?);
        }
        arguments.splice(index..=index, words);
    }
    Err(format!("more than {MAX_RESPONSE_FILES} response files are read; one may name itself"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_at_spaces_outside_quotes() {
        let words = split(r#" -I "my shaders\lib"  -DNAME=\"a#b\" c:\x.hlsl # note"#).unwrap();
        assert_eq!(words, ["-I", r"my shaders\lib", r#"-DNAME="a#b""#, r"c:\x.hlsl"]);
        assert!(split("\"open").is_err());
    }
}
