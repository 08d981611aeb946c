//! One line of a batch file, and the jobs that it stands for.

use crate::words::{self, CommandLine};

/// `NAME={a,b}` in a row.
struct Permuted {
    word: usize,
    /// Up to the brace: `NAME=` or `-DNAME=`.
    prefix: String,
    name: String,
    values: Vec<String>,
}

/// It stands for a job for each combination of its permuted macros.
pub struct Row {
    pub line: CommandLine,
    permuted: Vec<Permuted>,
}

impl Row {
    pub fn parse(text: &str) -> Result<Row, String> {
        let line = words::split(text).and_then(CommandLine::read)?;
        if line.files.is_empty() && !text.contains('{') {
            return Ok(Row { line, permuted: Vec::new() });
        }
        let words = &line.words;
        let is_define = |word: &str| word.starts_with("-D") || word.starts_with("/D");
        if let Some(word) = words
            .iter()
            .find(|word| word.split_once("={").is_some_and(|(_, rest)| rest.contains(',') && !rest.contains('}')))
        {
            return Err(format!("the brace in '{word}' is not closed"));
        }
        let permuted = words.iter().enumerate().filter_map(|(index, word)| {
            let (name, values) = word.strip_suffix('}')?.split_once("={")?;
            let follows_flag = index > 0 && words[index - 1].len() == 2 && is_define(&words[index - 1]);
            (follows_flag || is_define(name)).then(|| Permuted {
                word: index,
                prefix: format!("{name}="),
                name: name[if follows_flag { 0 } else { 2 }..].trim().to_owned(),
                values: values.split(',').map(|value| value.trim().to_owned()).collect(),
            })
        });
        Ok(Row { permuted: permuted.collect(), line })
    }

    pub fn job_count(&self) -> usize {
        self.permuted.iter().fold(1, |count: usize, permuted| count.saturating_mul(permuted.values.len()))
    }

    /// The arguments of the row's `job`th job. The last macro varies fastest.
    pub fn command_line(self, job: usize) -> CommandLine {
        let (mut arguments, mut remaining) = (self.line.words, job);
        for permuted in self.permuted.iter().rev() {
            let value = &permuted.values[remaining % permuted.values.len()];
            remaining /= permuted.values.len();
            let placeholder = format!("{{{}}}", permuted.name);
            for argument in &mut arguments {
                *argument = argument.replace(&placeholder, value);
            }
            arguments[permuted.word] = format!("{}{value}", permuted.prefix);
        }
        CommandLine { words: arguments, files: self.line.files }
    }
}
