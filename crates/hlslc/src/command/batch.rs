//! `--batch`: many command lines, run on all cores and reported in order.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use rustc_hash::FxHashMap;

use super::{Transcript, job, process, words};
use crate::args::outputs::Request;
use crate::pipeline::NO_PIX_NOTE;
use crate::stack::large_stack;
use crate::{Compiler, Options, args};

const MAX_JOBS: usize = 1 << 24;

/// `NAME={a,b}` in a row.
struct Permuted {
    word: usize,
    /// Up to the brace: `NAME=` or `-DNAME=`.
    prefix: String,
    name: String,
    values: Vec<String>,
}

/// One line of the file, which stands for a job for each combination of its permuted macros.
struct Row {
    words: Vec<String>,
    permuted: Vec<Permuted>,
}

/// Where a row is. Its words would take several times the memory of its text, so they are split again when needed.
struct Place {
    line: usize,
    bytes: Range<usize>,
    first_job: usize,
}

impl Row {
    fn parse(text: &str) -> Result<Row, String> {
        let words = words::split(text).and_then(words::with_response_files)?;
        let is_define = |word: &str| word.starts_with("-D") || word.starts_with("/D");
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
        Ok(Row { permuted: permuted.collect(), words })
    }

    fn job_count(&self) -> usize {
        self.permuted.iter().fold(1, |count: usize, permuted| count.saturating_mul(permuted.values.len()))
    }

    /// The arguments of the row's `job`th job. The last macro varies fastest.
    fn arguments(self, job: usize) -> Vec<String> {
        let (mut arguments, mut remaining) = (self.words, job);
        for permuted in self.permuted.iter().rev() {
            let value = &permuted.values[remaining % permuted.values.len()];
            remaining /= permuted.values.len();
            let placeholder = format!("{{{}}}", permuted.name);
            for argument in &mut arguments {
                *argument = argument.replace(&placeholder, value);
            }
            arguments[permuted.word] = format!("{}{value}", permuted.prefix);
        }
        arguments
    }
}

pub struct Batch {
    path: String,
    threads: usize,
    /// The rest of the command line, which goes before each row.
    common: Vec<String>,
    text: Arc<str>,
    rows: Vec<Place>,
    jobs: usize,
}

/// Removes a flag and its value from the arguments, and returns the value.
fn take_flag(arguments: &mut Vec<String>, name: &str) -> Result<Option<String>, String> {
    let is_flag =
        |argument: &String| argument.starts_with(['-', '/']) && argument.trim_start_matches(['-', '/']) == name;
    let Some(index) = arguments.iter().position(is_flag) else { return Ok(None) };
    arguments.remove(index);
    if index < arguments.len() { Ok(Some(arguments.remove(index))) } else { Err(format!("--{name} needs a value")) }
}

impl Batch {
    pub fn from_arguments(arguments: &[String]) -> Result<Option<Batch>, String> {
        let mut common = arguments.to_vec();
        let Some(path) = take_flag(&mut common, "batch")? else { return Ok(None) };
        let threads = match take_flag(&mut common, "threads")? {
            Some(count) => {
                count.parse().ok().filter(|&count| count > 0).ok_or("--threads needs a number above zero")?
            }
            None => thread::available_parallelism().map_or(1, usize::from),
        };
        let (text, mut rows, mut jobs, mut bytes) = (words::read_text(&path)?, Vec::new(), 0_usize, 0..0);
        for (line, row) in (1..).zip(text.split_inclusive('\n')) {
            bytes = bytes.end..bytes.end + row.len();
            let row = Row::parse(row).map_err(|reason| format!("{path}:{line}: {reason}"))?;
            if !row.words.is_empty() {
                rows.push(Place { line, bytes: bytes.clone(), first_job: jobs });
                jobs = jobs.saturating_add(row.job_count());
            }
            if jobs > MAX_JOBS {
                return Err(format!("{path}:{line}: a batch can have at most {MAX_JOBS} jobs"));
            }
        }
        Ok(Some(Batch { path, threads, common, text, rows, jobs }))
    }

    fn place(&self, job: usize) -> &Place {
        &self.rows[self.rows.partition_point(|row| row.first_job <= job) - 1]
    }

    /// Without the common ones.
    fn own_arguments(&self, job: usize) -> Result<Vec<String>, String> {
        let place = self.place(job);
        Ok(Row::parse(&self.text[place.bytes.clone()])?.arguments(job - place.first_job))
    }

    fn command(&self, job: usize) -> Result<(Options, Request), String> {
        args::parse_command(&[self.common.clone(), self.own_arguments(job)?].concat())
    }

    /// Two jobs with one output would race, and one of them would be lost.
    fn check_outputs(&self) -> Result<(), String> {
        let mut writers = FxHashMap::default();
        for job in 0..self.jobs {
            let Ok((_, request)) = self.command(job) else { continue };
            let line = self.place(job).line;
            for path in request.shader_files() {
                let is_device = || std::fs::metadata(path).is_ok_and(|file| !file.is_file());
                if let Some(other) = writers.insert(path.clone(), line).filter(|_| !is_device()) {
                    let advice = if other == line { "; put {NAME} in it for each permuted macro" } else { "" };
                    return Err(format!("{}:{line}: '{path}' is also written by line {other}{advice}", self.path));
                }
            }
        }
        Ok(())
    }

    fn run_job(&self, compiler: &Compiler, job: usize) -> Transcript {
        let mut transcript = match self.command(job) {
            Ok((options, request)) => job::run(compiler, &options, request),
            Err(message) => Transcript::error(&message),
        };
        if transcript.failed {
            let (line, arguments) = (self.place(job).line, self.own_arguments(job).unwrap_or_default());
            transcript.stderr += &format!("{}:{line}: note: in the job '{}'\n", self.path, arguments.join(" "));
        }
        transcript
    }

    pub fn run(&self) -> Result<Transcript, String> {
        self.check_outputs()?;
        let (compiler, next) = (Compiler::new(), AtomicUsize::new(0));
        let progress =
            Mutex::new(Progress { total: self.jobs, shows_bar: io::stderr().is_terminal(), ..Progress::default() });
        let work = || {
            for job in
                std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|&job| job < self.jobs)
            {
                let transcript = self.run_job(&compiler, job);
                progress.lock().unwrap_or_else(PoisonError::into_inner).finish(job, transcript);
            }
        };
        thread::scope(|scope| {
            for _ in 1..self.threads.min(self.jobs) {
                // If a thread cannot start, the others do its share.
                let _ = large_stack().spawn_scoped(scope, || {
                    process::prepare_thread();
                    work()
                });
            }
            work();
        });
        match progress.into_inner().unwrap_or_else(PoisonError::into_inner).failures {
            0 => Ok(Transcript::default()),
            failures => Err(format!("{failures} of {} jobs failed", self.jobs)),
        }
    }
}

/// Prints each job's messages once those before it have been printed.
#[derive(Default)]
struct Progress {
    total: usize,
    shows_bar: bool,
    printed: usize,
    waiting: BTreeMap<usize, Transcript>,
    failures: usize,
    bar_length: usize,
    has_noted_pix: bool,
}

impl Progress {
    fn finish(&mut self, job: usize, transcript: Transcript) {
        self.waiting.insert(job, transcript);
        self.draw("");
        while let Some(mut transcript) = self.waiting.remove(&self.printed) {
            if transcript.stderr.contains(NO_PIX_NOTE) && std::mem::replace(&mut self.has_noted_pix, true) {
                transcript.stderr = transcript.stderr.replace(NO_PIX_NOTE, "");
            }
            self.failures += usize::from(!transcript.print());
            self.printed += 1;
        }
        let done = self.printed + self.waiting.len();
        if self.shows_bar && done < self.total {
            self.draw(&format!("[{:<40}] {done}/{}", "=".repeat(40 * done / self.total), self.total));
        }
    }

    fn draw(&mut self, bar: &str) {
        let previous = std::mem::replace(&mut self.bar_length, bar.len());
        if previous + bar.len() > 0 {
            let _ = io::stderr().write_all(format!("\r{bar:previous$}\r").as_bytes());
        }
    }
}
