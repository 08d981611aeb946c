//! Times whole builds on one thread, from a cold start, beside DXC's library, which has no process to start.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use hassle_rs::{Dxc, DxcIncludeHandler};

use crate::Result;
use crate::chart::Row;

/// Of a row's permutations, DXC compiles one in this many.
const SAMPLING: usize = 17;

struct Disk;

impl DxcIncludeHandler for Disk {
    fn load_source(&mut self, path: String) -> Option<String> {
        fs::read(path).ok().map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    }
}

/// Each combination of the values in `NAME={a,b}`.
fn permutations(row: &str) -> Vec<String> {
    let Some((before, (values, after))) =
        row.split_once("={").and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
    else {
        return vec![row.to_owned()];
    };
    let tails = permutations(after);
    values.split(',').flat_map(|value| tails.iter().map(move |tail| format!("{before}={value}{tail}"))).collect()
}

/// Removes a flag of one letter, which the library takes as a parameter instead.
fn take_value<'a>(words: &mut Vec<&'a str>, letter: char) -> Option<&'a str> {
    let joined = |word: &'a str| word.strip_prefix(['-', '/'])?.strip_prefix(letter);
    let at = words.iter().position(|word| joined(word).is_some())?;
    joined(words.remove(at)).filter(|value| !value.is_empty()).or_else(|| (at < words.len()).then(|| words.remove(at)))
}

/// The seconds that each job takes, if it compiles. The last word of a job is its source.
fn through_library<'a>(library: &Path, jobs: impl Iterator<Item = &'a String>) -> Result<Vec<Option<f64>>> {
    let library = Dxc::new(Some(library.to_owned()))?;
    let (compiler, blobs) = (library.create_compiler()?, library.create_library()?);
    let time = |job: &String| {
        let mut words = Vec::from_iter(job.split_whitespace());
        let path = words.pop()?;
        let (profile, entry) = (take_value(&mut words, 'T')?, take_value(&mut words, 'E').unwrap_or("main"));
        // The blob only points into the text.
        let text = Disk.load_source(path.into())?;
        let source = blobs.create_blob_with_encoding_from_str(&text).ok()?;
        let start = Instant::now();
        compiler.compile(&source, path, entry, profile, &words, Some(&mut Disk), &[]).ok()?;
        Some(start.elapsed().as_secs_f64())
    };
    Ok(jobs.map(time).collect())
}

fn as_batch(compiler: &Path, jobs: &[&String]) -> Result<f64> {
    let scratch = tempfile::tempdir()?;
    let row = |(number, job): (usize, &&String)| {
        format!("{job} -Fo \"{}\"\n", scratch.path().join(number.to_string()).display())
    };
    let batch = scratch.path().join("batch");
    fs::write(&batch, String::from_iter(jobs.iter().enumerate().map(row)))?;
    let start = Instant::now();
    let status =
        Command::new(compiler).arg("--batch").arg(batch).args(["--threads", "1"]).stderr(Stdio::null()).status()?;
    if status.success() { Ok(start.elapsed().as_secs_f64()) } else { Err("a job of the batch failed".into()) }
}

/// `release` is the folder with hlslc and its libdxcompiler. Each file is a code base, with paths from its own folder.
pub fn measure(release: &str, peer: &str, files: &[&str]) -> Result<Vec<Row>> {
    let (release, peer) = (fs::canonicalize(release)?, fs::canonicalize(peer)?);
    let (command, library) = (release.join("hlslc"), release.join(format!("{DLL_PREFIX}dxcompiler{DLL_SUFFIX}")));
    let files = files.iter().map(fs::canonicalize).collect::<std::io::Result<Vec<PathBuf>>>()?;
    let mut rows = ["library", "batch", "permutations"].map(|name| Row { name, jobs: 0, seconds: [0.0; 2] });
    let mut add = |row: usize, jobs: usize, ours: f64, theirs: f64| {
        rows[row].jobs += jobs;
        rows[row].seconds = [rows[row].seconds[0] + ours, rows[row].seconds[1] + theirs];
    };
    for file in files {
        let text = fs::read_to_string(&file)?;
        env::set_current_dir(file.parent().ok_or("a jobs file must be in a folder")?)?;
        let (permuted, plain): (Vec<_>, Vec<_>) =
            text.lines().filter(|row| !row.trim().is_empty()).map(String::from).partition(|row| row.contains("={"));
        let (ours, theirs) = (through_library(&library, plain.iter())?, through_library(&peer, plain.iter())?);
        let shared = Vec::from_iter((0..plain.len()).filter_map(|job| Some((&plain[job], ours[job]?, theirs[job]?))));
        if shared.len() < plain.len() {
            eprintln!(
                "{}: {} jobs are left out, because a compiler refuses them",
                file.display(),
                plain.len() - shared.len()
            );
        }
        let theirs = shared.iter().map(|job| job.2).sum();
        add(0, shared.len(), shared.iter().map(|job| job.1).sum(), theirs);
        add(1, shared.len(), as_batch(&command, &Vec::from_iter(shared.iter().map(|job| job.0)))?, theirs);

        let jobs = Vec::from_iter(permuted.iter().flat_map(|row| permutations(row)));
        let sample = Vec::from_iter(through_library(&peer, jobs.iter().step_by(SAMPLING))?.into_iter().flatten());
        if !sample.is_empty() {
            add(
                2,
                jobs.len(),
                as_batch(&command, &Vec::from_iter(&jobs))?,
                sample.iter().sum::<f64>() * jobs.len() as f64 / sample.len() as f64,
            );
        }
    }
    let rows = Vec::from_iter(rows.into_iter().filter(|row| row.jobs > 0));
    if rows.is_empty() {
        return Err("no job compiles with both libraries".into());
    }
    for Row { name, jobs, seconds: [ours, theirs] } in &rows {
        println!("{name:14}{jobs:7} jobs{ours:9.2} s against{theirs:9.2} s{:8.1}x", theirs / ours);
    }
    Ok(rows)
}
