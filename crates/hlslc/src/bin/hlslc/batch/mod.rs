//! `--batch`: a build of many command lines, which runs those that changed on all cores and reports them in order.

mod jobs;
mod ledger;
mod outputs;
mod progress;
mod repeats;
mod row;
mod schedule;
mod settings;
mod shadermake;
mod watch;

use std::mem::ManuallyDrop;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use hlslc::driver::{Kept, Snapshot};
use hlslc::{FileSystem, Includes};
use rustc_hash::FxHashSet;

use crate::Transcript;
use crate::identity::{Identity, folder_of};
use crate::job::{self, Finished, SharedFiles};
use crate::words::CommandLine;
use jobs::Jobs;
use ledger::Ledger;
pub use ledger::{Digest, digest};
use progress::Progress;
use schedule::in_parallel;
pub use settings::Settings;
use watch::Watched;

pub fn run(settings: &Settings) -> Result<Transcript, String> {
    // The process ends with this function, and frees it all at once.
    let kept = ManuallyDrop::new(Kept::default());
    if !settings.watch {
        return build(settings, settings.force, &kept, None);
    }
    let mut force = settings.force;
    loop {
        let watched = Watched::default();
        settings.common.files.iter().for_each(|path| watched.add(path));
        let built = build(settings, std::mem::take(&mut force), &kept, Some(&watched));
        let mut transcript = built.unwrap_or_else(|message| Transcript::error(&message));
        transcript.stderr += "watching for changes\n";
        transcript.print();
        watched.wait_for_change();
    }
}

/// The command lines of a batch file's jobs, at most `most` of each row's, or none if it is not one.
pub fn sample(path: &str, flags: &[String], most: usize) -> Vec<Vec<String>> {
    let line = |more: &[&str]| CommandLine {
        words: ["--batch", path].iter().chain(more).map(|&word| word.to_owned()).chain(flags.iter().cloned()).collect(),
        files: Vec::new(),
    };
    // A ShaderMake file needs a folder for its outputs, and no other takes one.
    let settings = [line(&[]), line(&["--out", "."])].map(|line| Settings::new(&line).ok().flatten());
    let Some(jobs) = settings.iter().flatten().find_map(|settings| Jobs::read(settings).ok()) else {
        return Vec::new();
    };
    let chosen =
        jobs.rows().flat_map(|row| row.clone().step_by(row.len().div_ceil(most) | 1).chain(row.skip(1).last()));
    let mut lines = Vec::from_iter(chosen.filter_map(|job| Some(jobs.whole_line(job).ok()?.words)));
    lines.dedup();
    lines.retain(|words| words.iter().any(|word| word.starts_with("-T") || word.starts_with("/T")));
    lines
}

fn state_path(jobs: &Jobs) -> Result<Option<String>, String> {
    let Settings { path, state, out, .. } = jobs.settings;
    let name = format!(".{}.hlslc", Path::new(path).file_name().unwrap_or_default().display());
    let folder = out.as_ref().map_or(folder_of(Path::new(path)), Path::new);
    match state {
        Some(state) if !Ledger::may_replace(state) => {
            Err(format!("'{state}' is no batch's state, and would be overwritten"))
        }
        Some(state) => Ok(Some(state.clone()).filter(|state| !state.is_empty())),
        None => Ok(Path::new(path).is_file().then(|| folder.join(name).to_string_lossy().into_owned())),
    }
}

fn build(settings: &Settings, force: bool, kept: &Kept, watched: Option<&Watched>) -> Result<Transcript, String> {
    let jobs = Jobs::read(settings)?;
    let (state, shared) = (state_path(&jobs)?, outputs::prepare(&jobs)?);
    let snapshot = Snapshot::new(watched.map_or(&FileSystem as &dyn Includes, |watched| watched)).reusing(kept);
    let ledger = state.and_then(|path| Ledger::open(path, &snapshot));

    let build =
        Build { jobs: &jobs, force, shared, snapshot: &snapshot, ledger, watched, skipped: AtomicUsize::new(0) };
    let progress = Mutex::new(Progress::new(&jobs));
    in_parallel(0..jobs.count, settings.threads, |job| {
        let failed = |message: String| Finished { transcript: Transcript::error(&message), ..Finished::default() };
        let finished = Finished { probes: None, ..build.run_job(job).unwrap_or_else(failed) };
        progress.lock().unwrap_or_else(PoisonError::into_inner).finish(job, finished);
    });
    let mut progress = progress.into_inner().unwrap_or_else(PoisonError::into_inner);
    let mut transcript = progress.end(&build.shared, &snapshot);
    match jobs.config.as_ref().map_or(Ok(Vec::new()), |config| config.stage_blobs(&jobs, &progress.failed)) {
        Ok(blobs) => progress::commit_sparing_sources(blobs, &snapshot, &mut transcript),
        Err(message) => transcript.fail(&message),
    }
    build.ledger.into_iter().for_each(Ledger::save);
    if let Some((list, output)) = &settings.unread {
        let staged = unread(list, &snapshot).and_then(|text| progress::stage_if_changed(output, text.as_bytes()))?;
        progress::commit_sparing_sources(staged, &snapshot, &mut transcript);
    }
    if !progress.failed.is_empty() {
        transcript.fail(&format!("{} of {} jobs failed", progress.failed.len(), jobs.count));
    }
    if watched.is_some() {
        transcript.stderr += &format!("ran {} of {} jobs\n", jobs.count - build.skipped.into_inner(), jobs.count);
    }
    Ok(transcript)
}

/// The lines of a list that name a file which no job read. A build system need not run the batch again for those.
fn unread(list: &str, snapshot: &Snapshot) -> Result<String, String> {
    let list = snapshot.text(list)?.ok_or_else(|| format!("cannot read '{list}': there is no such file"))?;
    let read: FxHashSet<_> = snapshot.paths_read().iter().filter_map(|path| Identity::of_source(path)).collect();
    Ok(list
        .lines()
        .filter(|path| Identity::of_source(path).is_some_and(|file| !read.contains(&file)))
        .flat_map(|path| [path, "\n"])
        .collect())
}

struct Build<'a> {
    jobs: &'a Jobs<'a>,
    force: bool,
    shared: SharedFiles,
    snapshot: &'a Snapshot<'a>,
    ledger: Option<Ledger<'a>>,
    watched: Option<&'a Watched>,

    skipped: AtomicUsize,
}

impl Build<'_> {
    fn run_job(&self, job: usize) -> Result<Finished, String> {
        let line = self.jobs.whole_line(job)?;
        let plan = jobs::plan(&line)?;
        if let Some(watched) = self.watched {
            line.files.iter().map(String::as_str).chain(plan.other_inputs()).for_each(|path| watched.add(path));
        }
        let Some(ledger) = &self.ledger else { return Ok(job::run(&plan, self.snapshot, Some(&self.shared))) };
        let sharing = Vec::from_iter(plan.destinations.iter().map(|output| self.shared.get(&output.path)));
        let key = digest(&postcard::to_allocvec(&(&line.words, sharing)).unwrap_or_default());
        if !self.force
            && let Some(finished) = ledger.recall(key)
        {
            self.skipped.fetch_add(1, Ordering::Relaxed);
            return Ok(finished);
        }
        let finished = job::run(&plan, self.snapshot, Some(&self.shared));
        ledger.record(key, &finished);
        Ok(finished)
    }
}
