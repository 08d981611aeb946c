//! `--batch`: many command lines, run on all cores and reported in order.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use hlslc::FileSystem;
use hlslc::driver::{self, Kept, Snapshot};
use indicatif::{ProgressBar, ProgressStyle};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Transcript;
use crate::identity::Identity;
use crate::job::{self, Finished, SharedFiles, overwrites_source};
use crate::plan::{Kind, Plan};
use crate::row::Row;
use crate::words::{self, CommandLine};
use crate::write::{Staged, stage};

const MAX_JOBS: usize = 1 << 24;

/// Where a row is. Its words would take several times the memory of its text, so they are split again when needed.
struct Place {
    line: usize,
    bytes: Range<usize>,
    first_job: usize,
}

pub struct Batch {
    path: String,
    threads: usize,
    /// The rest of the command line, which goes before each row.
    common: CommandLine,
    text: Arc<str>,
    rows: Vec<Place>,
    jobs: usize,
}

/// The first job that writes a file.
struct Writer {
    job: usize,
    kind: Kind,
    path: String,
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
    pub fn from_command_line(line: &CommandLine) -> Result<Option<Batch>, String> {
        let mut common = line.clone();
        let Some(path) = take_flag(&mut common.words, "batch")? else { return Ok(None) };
        common.files.push(path.clone());
        let threads = match take_flag(&mut common.words, "threads")? {
            Some(count) => {
                count.parse().ok().filter(|&count| count > 0).ok_or("--threads needs a number above zero")?
            }
            None => thread::available_parallelism().map_or(1, usize::from),
        };
        let (text, mut rows, mut jobs, mut bytes) = (words::read_text(&path)?, Vec::new(), 0_usize, 0..0);
        for (line, row) in (1..).zip(text.split_inclusive('\n')) {
            bytes = bytes.end..bytes.end + row.len();
            let row = Row::parse(row).map_err(|reason| format!("{path}:{line}: {reason}"))?;
            if !row.line.words.is_empty() {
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

    /// Without the common arguments.
    fn own_line(&self, job: usize) -> Result<CommandLine, String> {
        let place = self.place(job);
        Ok(Row::parse(&self.text[place.bytes.clone()])?.command_line(job - place.first_job))
    }

    fn plan(&self, job: usize) -> Result<Plan, String> {
        let own = self.own_line(job)?;
        let (options, request) = driver::parse_command(&[self.common.words.clone(), own.words].concat())?;
        Plan::new(options, request, [self.common.files.clone(), own.files].concat())
    }

    /// Refuses outputs that would destroy each other or another job's input. Rules and messages can share a file.
    fn check_outputs(&self) -> Result<SharedFiles, String> {
        let (mut writers, mut readers) = (FxHashMap::<Identity, Writer>::default(), FxHashMap::default());
        let mut shared = SharedFiles::default();
        let fault = |job, message| format!("{}:{}: {message}", self.path, self.place(job).line);
        for job in 0..self.jobs {
            let Ok(plan) = self.plan(job) else { continue };
            let libraries: Vec<_> = plan.libraries().map(String::from).collect();
            for path in plan.argument_files.into_iter().chain([plan.input]).chain(libraries) {
                // Two of a file's readers are enough to find one that is not its writer.
                readers.entry(path).or_insert([job; 2])[1] = job;
            }
            for output in plan.destinations {
                let Some(identity) = output.identity else { continue };
                let first = match writers.entry(identity) {
                    Entry::Occupied(entry) => entry.into_mut(),
                    Entry::Vacant(entry) => {
                        entry.insert(Writer { job, kind: output.kind, path: output.path });
                        continue;
                    }
                };
                if first.kind != output.kind || !matches!(output.kind, Kind::Rule | Kind::Messages) {
                    let (line, other) = (self.place(job).line, self.place(first.job).line);
                    let advice = if other == line { "; put {NAME} in it for each permuted macro" } else { "" };
                    return Err(fault(job, format!("'{}' is also written by line {other}{advice}", output.path)));
                }
                let next = shared.len();
                let number = *shared.entry(first.path.clone()).or_insert(next);
                shared.insert(output.path, number);
            }
        }
        let clashes = readers.iter().filter_map(|(path, jobs)| {
            let writer = writers.get(&Identity::of(path)?)?;
            Some((writer.job, &writer.path, *jobs.iter().find(|&&reader| reader != writer.job)?))
        });
        match clashes.min() {
            Some((writer, path, reader)) => {
                Err(fault(writer, format!("{}; line {} reads it", overwrites_source(path), self.place(reader).line)))
            }
            None => Ok(shared),
        }
    }

    fn run_job(&self, snapshot: &Snapshot, shared: &SharedFiles, job: usize) -> Finished {
        let mut finished = match self.plan(job) {
            Ok(plan) => job::run(&plan, snapshot, Some(shared)),
            Err(message) => Finished { transcript: Transcript::error(&message), ..Finished::default() },
        };
        if finished.transcript.failed {
            let (line, words) = (self.place(job).line, self.own_line(job).map(|line| line.words).unwrap_or_default());
            finished.transcript.stderr += &format!("{}:{line}: note: in the job '{}'\n", self.path, words.join(" "));
        }
        finished
    }

    /// Neighbouring jobs share the most work, so a thread takes a run of them. Runs shrink so that all end together.
    fn claim(&self, next: &AtomicUsize) -> Option<Range<usize>> {
        const LONGEST_RUN: usize = 64;
        const RUNS_FOR_A_THREAD: usize = 8;
        let left = self.jobs.saturating_sub(next.load(Ordering::Relaxed));
        let length = (left / RUNS_FOR_A_THREAD / self.threads).clamp(1, LONGEST_RUN);
        let start = next.fetch_add(length, Ordering::Relaxed);
        (start < self.jobs).then(|| start..self.jobs.min(start + length))
    }

    pub fn run(&self) -> Result<Transcript, String> {
        let shared = self.check_outputs()?;
        let kept = Kept::default();
        let (snapshot, next, progress) =
            (Snapshot::new(&FileSystem).reusing(&kept), AtomicUsize::new(0), Mutex::new(Progress::new(self.jobs)));
        let work = || {
            for job in std::iter::from_fn(|| self.claim(&next)).flatten() {
                let finished = self.run_job(&snapshot, &shared, job);
                progress.lock().unwrap_or_else(PoisonError::into_inner).finish(job, finished);
            }
        };
        thread::scope(|scope| {
            for _ in 1..self.threads.min(self.jobs) {
                // If a thread cannot start, the others do its share.
                let _ = driver::spawn_worker(scope, work);
            }
            work();
        });
        let progress = progress.into_inner().unwrap_or_else(PoisonError::into_inner);
        progress.bar.finish_and_clear();
        let failures = progress.failures;
        let mut transcript = progress.write_remaining(&shared, &snapshot);
        if failures > 0 {
            transcript.fail(&format!("{failures} of {} jobs failed", self.jobs));
        }
        Ok(transcript)
    }
}

/// Takes in each job's results once those before it have been taken in.
struct Progress {
    /// It shows only on a terminal.
    bar: ProgressBar,
    printed: usize,
    waiting: BTreeMap<usize, Finished>,
    failures: usize,
    shared_text: BTreeMap<usize, Vec<u8>>,
    held: Vec<Staged>,
}

impl Progress {
    fn new(jobs: usize) -> Progress {
        let style =
            ProgressStyle::with_template("[{bar:40}] {pos}/{len}").unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(jobs as u64).with_style(style.progress_chars("= "));
        let (waiting, shared_text, held) = Default::default();
        Progress { bar, printed: 0, waiting, failures: 0, shared_text, held }
    }

    fn finish(&mut self, job: usize, finished: Finished) {
        self.waiting.insert(job, finished);
        self.bar.inc(1);
        while let Some(Finished { transcript, shared_text, held }) = self.waiting.remove(&self.printed) {
            if !transcript.stdout.is_empty() || !transcript.stderr.is_empty() {
                self.failures += usize::from(!self.bar.suspend(|| transcript.print()));
            }
            for (number, text) in shared_text {
                self.shared_text.entry(number).or_default().extend(text);
            }
            self.held.extend(held);
            self.printed += 1;
        }
    }

    /// Writes the shared and the held files, now that every source is known.
    fn write_remaining(mut self, shared: &SharedFiles, snapshot: &Snapshot) -> Transcript {
        let mut transcript = Transcript::default();
        let paths: BTreeMap<_, _> = shared.iter().map(|(path, number)| (number, path)).collect();
        for (number, text) in &self.shared_text {
            match stage([(paths[number].as_str(), &text[..])]) {
                Ok(staged) => self.held.extend(staged),
                Err(message) => transcript.fail(&message),
            }
        }
        if self.held.is_empty() {
            return transcript;
        }
        let sources: FxHashSet<_> = snapshot.paths_read().iter().filter_map(|path| Identity::of_source(path)).collect();
        for staged in self.held {
            let is_source = Identity::of_source(&staged.path).is_some_and(|file| sources.contains(&file));
            if let Err(message) = if is_source { Err(overwrites_source(&staged.path)) } else { staged.commit() } {
                transcript.fail(&message);
            }
        }
        transcript
    }
}
