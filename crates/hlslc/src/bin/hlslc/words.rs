//! Command lines kept in files: response files and the rows of a batch.

use std::path::Path;
use std::sync::Arc;

use hlslc::driver::decode;
use hlslc::{FileSystem, Includes};

const MAX_RESPONSE_FILES: usize = 256;
/// Ctrl-Z, with which `copy` on Windows ends the files that it joins.
const END_OF_FILE: char = '\u{1a}';

pub fn read_text(path: &str) -> Result<Arc<str>, String> {
    FileSystem.read(path).map(|bytes| decode(&bytes)).map_err(|error| format!("cannot read '{path}': {error}"))
}

fn is_space(character: char) -> bool {
    // A byte-order mark gets into the middle of a file when two are joined.
    character.is_whitespace() || matches!(character, END_OF_FILE | '\u{feff}')
}

/// Whether a comment starts here, between two words. `//server/share` is a path.
fn is_comment(text: &str) -> bool {
    let names_server =
        |rest: &str| rest.split(is_space).next().is_some_and(|word| word.trim_matches('/').contains('/'));
    text.starts_with('#') || text.strip_prefix("//").is_some_and(|rest| !names_server(rest))
}

/// The comments that can only be a whole line, two of them from Windows's scripts.
fn is_comment_line(line: &str) -> bool {
    line.starts_with("//")
        || line.starts_with("::")
        || line.split(is_space).next().is_some_and(|word| word.eq_ignore_ascii_case("rem"))
}

/// Splits at spaces outside double quotes and outside the braces of `NAME={a, b}`.
pub fn split(line: &str) -> Result<Vec<String>, String> {
    let (mut words, mut rest) = (Vec::with_capacity(line.len() / 16), line.trim_start_matches(is_space));
    if is_comment_line(rest) {
        return Ok(words);
    }
    while !rest.is_empty() && !is_comment(rest) {
        let word = take_word(&mut rest)?;
        if !word.is_ascii() && word.contains(char::REPLACEMENT_CHARACTER) {
            return Err(format!("'{word}' is not UTF-8; save the file as UTF-8"));
        }
        words.push(word);
        rest = rest.trim_start_matches(is_space);
    }
    Ok(words)
}

/// The first word and the rest, if the word has at most a pair of quotes around it and nothing else of note.
fn plain_word(text: &str) -> Option<(&str, &str)> {
    let is_plain = |byte: &u8| byte.is_ascii_graphic() && !matches!(byte, b'"' | b'\\' | b'{');
    let inside = text.strip_prefix('"').unwrap_or(text);
    let (word, rest) = inside.split_at(inside.bytes().take_while(is_plain).count());
    let rest = if inside.len() < text.len() { rest.strip_prefix('"')? } else { rest };
    rest.bytes().next().is_none_or(|byte| byte.is_ascii_whitespace()).then_some((word, rest))
}

/// `\"` is a quote, unless it ends a folder as in `"sub\"`. Any other backslash is itself, as paths need.
fn take_word(text: &mut &str) -> Result<String, String> {
    if let Some((word, rest)) = plain_word(text) {
        *text = rest;
        return Ok(word.to_owned());
    }
    let (mut word, mut characters) = (String::new(), text.chars());
    let (mut is_quoted, mut in_inner_string, mut in_braces) = (false, false, false);
    while let Some(character) = characters.next() {
        let rest = characters.as_str();
        let ends_folder = || {
            let may_open_string = word.is_empty() || word.ends_with(['=', '(', ',', ' ']);
            is_quoted && !in_inner_string && !may_open_string && rest[1..].chars().next().is_none_or(is_space)
        };
        match character {
            '"' => is_quoted = !is_quoted,
            '\\' if rest.starts_with('"') && !ends_folder() => {
                in_inner_string = !in_inner_string;
                word.extend(characters.next());
            }
            _ if is_space(character) && !is_quoted && !in_braces => break,
            '{' if word.ends_with('=') && !is_quoted => {
                in_braces = rest.find(['{', '}']).is_some_and(|brace| rest[brace..].starts_with('}'));
                word.push(character);
            }
            _ => {
                in_braces &= character != '}';
                word.push(character);
            }
        }
    }
    *text = characters.as_str();
    if is_quoted { Err("a quote is not closed".into()) } else { Ok(word) }
}

#[derive(Clone)]
pub struct CommandLine {
    pub words: Vec<String>,
    /// The files that the words came from.
    pub files: Vec<String>,
}

impl CommandLine {
    /// Replaces each `@file` with the words in that file.
    pub fn read(words: Vec<String>) -> Result<CommandLine, String> {
        let mut line = CommandLine { words, files: Vec::new() };
        while let Some(index) = line.words.iter().position(|word| word.starts_with('@')) {
            if line.files.len() == MAX_RESPONSE_FILES {
                return Err(format!("more than {MAX_RESPONSE_FILES} response files are read; one may name itself"));
            }
            let (path, mut words) = (&line.words[index][1..], Vec::new());
            let path = if Path::new(path).exists() { path.to_owned() } else { path.replace('\\', "/") };
            for (number, text) in (1..).zip(read_text(&path)?.lines()) {
                words.extend(split(text).map_err(|reason| format!("{path}:{number}: {reason}"))?);
            }
            line.words.splice(index..=index, words);
            line.files.push(path);
        }
        Ok(line)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(line: &str, words: &[&str]) {
        assert_eq!(split(line).unwrap(), words);
    }

    #[test]
    fn splits_at_spaces_outside_quotes() {
        check(
            r#" -I "my shaders\lib"  -DNAME=\"a#b\" c:\x.hlsl "" "#,
            &["-I", r"my shaders\lib", r#"-DNAME="a#b""#, r"c:\x.hlsl", ""],
        );
        assert!(split("\"open").is_err());
    }

    #[test]
    fn a_quoted_folder_may_end_in_a_backslash() {
        check(r#"-I "sub\" -I "my other\""#, &["-I", r"sub\", "-I", r"my other\"]);
        check(r#""A=\"a\" \" b\"" "B=f(\" \")""#, &[r#"A="a" " b""#, r#"B=f(" ")"#]);
    }

    #[test]
    fn braces_hold_spaces() {
        check("-D A={1, 2} -DB={ x ,y } -Fo {A}", &["-D", "A={1, 2}", "-DB={ x ,y }", "-Fo", "{A}"]);
        check("-D OPEN={ -Fo {A}", &["-D", "OPEN={", "-Fo", "{A}"]);
    }

    #[test]
    fn comments_end_a_line() {
        for comment in ["# it's \"odd", "// see a/b", "//note", "///", "\u{1a}"] {
            check(&format!("a {comment}"), &["a"]);
        }
        check("a //server/share/b.hlsl", &["a", "//server/share/b.hlsl"]);
        for line in ["//sub/a.hlsl -T cs_6_0", "REM a", ":: a"] {
            check(line, &[]);
        }
    }
}
