//! The flags that belong to a batch as a whole.

use std::thread;

use crate::words::CommandLine;

pub struct Settings {
    pub path: String,
    pub threads: usize,
    pub force: bool,
    pub watch: bool,
    /// Where the record of the last build is, if not in the usual place. Empty for none.
    pub state: Option<String>,
    /// A file that lists paths, and where to write those of them that no job read.
    pub unread: Option<(String, String)>,
    pub out: Option<String>,
    pub model: Option<String>,
    pub extension: Option<String>,
    /// The rest of the command line, which goes before each row.
    pub common: CommandLine,
}

/// Removes a flag from the arguments, and returns where it was.
fn take_switch(arguments: &mut Vec<String>, name: &str) -> Option<usize> {
    // `/out` may well be a folder, so only the two oldest flags can start with a slash.
    let starts: &[char] = if matches!(name, "batch" | "threads") { &['-', '/'] } else { &['-'] };
    let index = arguments.iter().position(|it| it.starts_with(starts) && it.trim_start_matches(starts) == name)?;
    arguments.remove(index);
    Some(index)
}

fn take_value(arguments: &mut Vec<String>, name: &str) -> Result<Option<String>, String> {
    match take_switch(arguments, name) {
        Some(index) if index == arguments.len() => Err(format!("--{name} needs a value")),
        index => Ok(index.map(|index| arguments.remove(index))),
    }
}

impl Settings {
    /// `None` unless the command line asks for a batch.
    pub fn new(line: &CommandLine) -> Result<Option<Settings>, String> {
        let mut common = line.clone();
        let words = &mut common.words;
        let Some(path) = take_value(words, "batch")? else { return Ok(None) };
        common.files.push(path.clone());
        let threads = match take_value(words, "threads")? {
            Some(count) => {
                count.parse().ok().filter(|&count| count > 0).ok_or("--threads needs a number above zero")?
            }
            None => thread::available_parallelism().map_or(1, usize::from),
        };
        let unread = match take_switch(words, "unread") {
            Some(index) if index + 2 > words.len() => return Err("--unread needs two files".into()),
            index => index.map(|index| (words.remove(index), words.remove(index))),
        };
        Ok(Some(Settings {
            unread,
            path,
            threads,
            state: take_value(words, "state")?,
            out: take_value(words, "out")?,
            model: take_value(words, "shader-model")?,
            extension: take_value(words, "extension")?,
            force: take_switch(words, "force").is_some(),
            watch: take_switch(words, "watch").is_some(),
            common,
        }))
    }
}
