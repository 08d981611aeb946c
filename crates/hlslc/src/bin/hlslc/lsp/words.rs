//! A rough reading of text that the compiler may not have read: skipped groups, unused macros, half-typed statements.

#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub start: usize,
    /// A name, a number, a string, or one other character.
    pub text: &'a str,
}

pub fn is_letter(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

impl Word<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_name(&self) -> bool {
        self.text.starts_with(|first: char| is_letter(first) && !first.is_ascii_digit())
    }
}

/// Comments are among them. The name after `#include` counts as a string.
pub fn pieces(text: &str) -> impl Iterator<Item = Word<'_>> {
    let (mut at, mut last) = (0, "");
    std::iter::from_fn(move || {
        let rest = text[at..].trim_start();
        let line = rest.find('\n').unwrap_or(rest.len());
        let up_to = |close: char| {
            let mut is_escaped = false;
            let mut characters = rest[..line].char_indices().skip(1);
            let is_escape = |character| character == '\\' && last != "include";
            let found = characters.find(|&(_, character)| {
                let was_escaped = std::mem::take(&mut is_escaped);
                is_escaped = !was_escaped && is_escape(character);
                !was_escaped && character == close
            });
            found.map_or(line, |(end, _)| end + 1)
        };
        let length = match rest.chars().next()? {
            '/' if rest.starts_with("//") => line,
            '/' if rest.starts_with("/*") => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
            '"' => up_to('"'),
            '<' if last == "include" => up_to('>'),
            first if is_letter(first) => rest.find(|character| !is_letter(character)).unwrap_or(rest.len()),
            other => other.len_utf8(),
        };
        let word = Word { start: text.len() - rest.len(), text: &rest[..length] };
        (at, last) = (word.end(), word.text);
        Some(word)
    })
}

pub fn is_comment(word: &Word) -> bool {
    word.text.starts_with("//") || word.text.starts_with("/*")
}

pub fn words(text: &str) -> Vec<Word<'_>> {
    pieces(text).filter(|word| !is_comment(word)).collect()
}

/// The words since the last `;` or brace.
pub fn statement<'a, 'w>(words: &'a [Word<'w>]) -> &'a [Word<'w>] {
    &words[words.iter().rposition(|word| matches!(word.text, ";" | "{" | "}")).map_or(0, |last| last + 1)..]
}

/// The positions of the brackets that are open after the words, outermost first.
pub fn open_brackets(words: &[Word]) -> Vec<usize> {
    let mut open: Vec<usize> = Vec::new();
    for (position, word) in words.iter().enumerate() {
        let partner = match word.text {
            "(" | "[" | "{" => {
                open.push(position);
                continue;
            }
            ")" => "(",
            "]" => "[",
            "}" => "{",
            _ => continue,
        };
        // Only a brace closes what was left open inside it.
        let within = open.iter().rposition(|&opening| words[opening].text == partner || words[opening].text == "{");
        open.truncate(within.filter(|&within| words[open[within]].text == partner).unwrap_or(open.len()));
    }
    open
}

/// The name in each `#include`, active or not.
pub fn included(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| {
        let name = line
            .trim_start()
            .strip_prefix('#')?
            .trim_start()
            .strip_prefix("include")?
            .trim_start()
            .strip_prefix(['"', '<'])?;
        name.split(['"', '>']).next()
    })
}
