//! The tokens of LLVM assembly.

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    /// A keyword, a number or a label's name.
    Word(String),
    Text(String),
    Local(String),
    Global(String),
    /// `!name` or `!5`. A `!` before a string or a brace is a mark.
    Metadata(String),
    Mark(char),
}

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || "-+$._".contains(character)
}

/// The text up to the closing quote, in which `\5C` is a byte.
fn quoted(rest: &mut &str) -> Option<String> {
    let (text, after) = rest.split_once('"')?;
    *rest = after;
    let mut pieces = text.split('\\');
    let mut bytes = Vec::from(pieces.next()?);
    for piece in pieces {
        bytes.push(u8::from_str_radix(piece.get(..2)?, 16).ok()?);
        bytes.extend(piece[2..].bytes());
    }
    Some(bytes.into_iter().map(char::from).collect())
}

fn word(rest: &mut &str) -> String {
    let (word, after) = rest.split_at(rest.find(|it| !is_in_word(it)).unwrap_or(rest.len()));
    *rest = after;
    word.into()
}

fn name(rest: &mut &str) -> Option<String> {
    match rest.strip_prefix('"') {
        Some(after) => {
            *rest = after;
            quoted(rest)
        }
        None => Some(word(rest)),
    }
}

/// Each token with its line. The error is the line of a string that is not closed.
pub fn tokens(text: &str) -> Result<Vec<(Token, usize)>, usize> {
    let mut tokens = Vec::new();
    for (line, mut rest) in (1..).zip(text.lines()) {
        loop {
            rest = rest.trim_start_matches(|it: char| it.is_whitespace() || it == '\0');
            let Some(first) = rest.chars().next().filter(|&first| first != ';') else { break };
            if !is_in_word(first) {
                rest = &rest[first.len_utf8()..];
            }
            let token = match first {
                '"' => Token::Text(quoted(&mut rest).ok_or(line)?),
                '%' => Token::Local(name(&mut rest).ok_or(line)?),
                '@' => Token::Global(name(&mut rest).ok_or(line)?),
                '!' if rest.starts_with(is_in_word) => Token::Metadata(word(&mut rest)),
                _ if is_in_word(first) => Token::Word(word(&mut rest)),
                _ => Token::Mark(first),
            };
            tokens.push((token, line));
        }
    }
    Ok(tokens)
}
