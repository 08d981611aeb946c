//! Taking in the results of a batch's jobs, in the order of its rows.

use std::collections::BTreeMap;
use std::fs;

use hlslc::driver::Snapshot;
use indicatif::{ProgressBar, ProgressStyle};
use rustc_hash::FxHashSet;

use super::jobs::Jobs;
use super::repeats::Repeats;
use crate::Transcript;
use crate::identity::Identity;
use crate::job::{Finished, SharedFiles, overwrites_source};
use crate::write::{Staged, stage};

pub struct Progress<'a> {
    jobs: &'a Jobs<'a>,
    /// It shows only on a terminal.
    bar: ProgressBar,
    printed: usize,
    waiting: BTreeMap<usize, Finished>,
    pub failed: Vec<usize>,
    repeats: Repeats,
    shared_text: BTreeMap<usize, Vec<u8>>,
    held: Vec<Staged>,
}

impl<'a> Progress<'a> {
    pub fn new(jobs: &'a Jobs) -> Progress<'a> {
        let style =
            ProgressStyle::with_template("[{bar:40}] {pos}/{len}").unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(jobs.count as u64).with_style(style.progress_chars("= "));
        let (waiting, failed, repeats, shared_text, held) = Default::default();
        Progress { jobs, bar, printed: 0, waiting, failed, repeats, shared_text, held }
    }

    pub fn finish(&mut self, job: usize, finished: Finished) {
        self.waiting.insert(job, finished);
        self.bar.inc(1);
        while let Some(Finished { transcript, shared_text, held, .. }) = self.waiting.remove(&self.printed) {
            if !self.print(transcript) {
                self.failed.push(self.printed);
            }
            for (number, text) in shared_text {
                self.shared_text.entry(number).or_default().extend(text);
            }
            self.held.extend(held);
            self.printed += 1;
        }
    }

    /// Returns whether the job succeeded.
    fn print(&mut self, mut transcript: Transcript) -> bool {
        transcript.stderr = self.repeats.only_new(&transcript.stderr);
        if transcript.stdout.is_empty() && transcript.stderr.is_empty() {
            return !transcript.failed;
        }
        if transcript.failed {
            let words = self.jobs.own_line(self.printed).map(|line| line.words).unwrap_or_default();
            transcript.stderr += &self.jobs.at(self.printed, &format!("note: in the job '{}'\n", words.join(" ")));
        }
        self.bar.suspend(|| transcript.print())
    }

    /// Writes the shared and the held files, now that every source is known.
    pub fn end(&mut self, shared: &SharedFiles, snapshot: &Snapshot) -> Transcript {
        self.bar.finish_and_clear();
        let mut transcript = Transcript { stderr: self.repeats.summary(), ..Transcript::default() };
        let paths: BTreeMap<_, _> = shared.iter().map(|(path, number)| (number, path)).collect();
        for (number, text) in &self.shared_text {
            match stage_if_changed(paths[number], text) {
                Ok(staged) => self.held.extend(staged),
                Err(message) => transcript.fail(&message),
            }
        }
        commit_sparing_sources(std::mem::take(&mut self.held), snapshot, &mut transcript);
        transcript
    }
}

pub fn stage_if_changed(path: &str, contents: &[u8]) -> Result<Vec<Staged>, String> {
    let is_as_long = fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() == contents.len() as u64);
    if is_as_long && fs::read(path).is_ok_and(|old| old == contents) {
        Ok(Vec::new())
    } else {
        stage([(path, contents)])
    }
}

pub fn commit_sparing_sources(files: Vec<Staged>, snapshot: &Snapshot, transcript: &mut Transcript) {
    if files.is_empty() {
        return;
    }
    let sources: FxHashSet<_> = snapshot.paths_read().iter().filter_map(|path| Identity::of_source(path)).collect();
    for staged in files {
        let is_source = Identity::of_source(&staged.path).is_some_and(|file| sources.contains(&file));
        if let Err(message) = if is_source { Err(overwrites_source(&staged.path)) } else { staged.commit() } {
            transcript.fail(&message);
        }
    }
}
