//! What a batch does about its outputs before any job runs.

use std::collections::hash_map::Entry;
use std::fs;
use std::path::Path;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::jobs::{Jobs, plan};
use super::schedule::in_parallel;
use crate::identity::{Identity, folder_of, is_stream};
use crate::job::{SharedFiles, overwrites_source};
use crate::plan::{Destination, Kind, Plan};
use crate::words::CommandLine;

/// The first job that writes a file.
struct Writer {
    job: usize,
    kind: Kind,
    path: String,
}

/// A folder that cannot be made is reported by the job, when it cannot write there.
fn plan_with_folders(line: &CommandLine) -> Result<Plan, String> {
    let first = plan(line)?;
    let homeless =
        first.destinations.iter().filter(|output| output.identity.is_none()).map(|output| Path::new(&output.path));
    let folders = homeless
        .filter(|path| !is_stream(path))
        .map(folder_of)
        .chain(first.pdb_folder.as_ref().map(Path::new).filter(|folder| !folder.is_dir()));
    // Another thread may just have made it.
    let made = folders.filter(|folder| fs::create_dir_all(folder).is_ok()).count();
    if made == 0 { Ok(first) } else { plan(line) }
}

#[derive(Default)]
struct Paths {
    inputs: Vec<String>,
    outputs: Vec<Destination>,
}

/// What each job reads and writes, in order. A job whose flags are wrong has none.
fn paths<'a>(jobs: &'a Jobs) -> impl Iterator<Item = Paths> + 'a {
    /// Those of this many jobs are in memory at once.
    const WINDOW: usize = 8192;
    (0..jobs.count).step_by(WINDOW).flat_map(|first| {
        let window = first..jobs.count.min(first + WINDOW);
        let found = Vec::from_iter(window.clone().map(|_| OnceLock::new()));
        in_parallel(window, jobs.settings.threads, |job| {
            let Ok(plan) = jobs.whole_line(job).and_then(|line| plan_with_folders(&line)) else { return };
            let mut inputs = Vec::from_iter(plan.libraries().map(String::from));
            inputs.extend(plan.argument_files.into_iter().chain([plan.input]));
            let _ = found[job - first].set(Paths { inputs, outputs: plan.destinations });
        });
        found.into_iter().map(|paths| paths.into_inner().unwrap_or_default())
    })
}

/// Makes the outputs' folders, and refuses outputs that would destroy each other or another job's input.
///
/// Rules and messages can share a file.
pub fn prepare(jobs: &Jobs) -> Result<SharedFiles, String> {
    let (mut writers, mut readers) = (FxHashMap::<Identity, Writer>::default(), FxHashMap::default());
    let mut shared = SharedFiles::default();
    let fault = |job, message: String| jobs.at(job, &message);
    for (job, Paths { inputs, outputs }) in paths(jobs).enumerate() {
        for path in inputs {
            // Two of a file's readers are enough to find one that is not its writer.
            readers.entry(path).or_insert([job; 2])[1] = job;
        }
        for output in outputs {
            let Some(identity) = output.identity else { continue };
            let first = match writers.entry(identity) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    entry.insert(Writer { job, kind: output.kind, path: output.path });
                    continue;
                }
            };
            if first.kind != output.kind || !matches!(output.kind, Kind::Rule | Kind::Messages) {
                let (line, other) = (jobs.line_number(job), jobs.line_number(first.job));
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
            Err(fault(writer, format!("{}; line {} reads it", overwrites_source(path), jobs.line_number(reader))))
        }
        None => Ok(shared),
    }
}
