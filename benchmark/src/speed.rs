//! Times two compilers as whole processes, one after the other on each job.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use crate::Result;

/// The jobs of one file that both compilers compiled.
pub struct Row {
    pub name: String,
    pub jobs: usize,
    /// The mean for a job, for hlslc and for dxc.
    pub milliseconds: [f64; 2],
}

fn time(compiler: &Path, row: &str, folder: &Path, output: &Path) -> Result<Option<f64>> {
    let mut command = Command::new(compiler);
    command.args(row.split_whitespace()).arg("-Fo").arg(output).current_dir(folder).stderr(Stdio::null());
    let start = Instant::now();
    let status = command.status().map_err(|error| format!("cannot run {}: {error}", compiler.display()))?;
    Ok(status.success().then(|| start.elapsed().as_secs_f64() * 1000.0))
}

/// Each file has one command line a row, with paths from the file's own folder, which names it.
pub fn measure(compilers: [&str; 2], files: &[&str]) -> Result<Vec<Row>> {
    let [ours, theirs] = compilers.map(|name| fs::canonicalize(name).unwrap_or_else(|_| PathBuf::from(name)));
    let output = env::temp_dir().join(format!("hlslc-benchmark-{}", std::process::id()));
    let mut rows = Vec::new();
    println!("{:20}{:>6}{:>10}{:>10}{:>8}{:>8}", "", "jobs", "hlslc ms", "dxc ms", "ratio", "least");
    for file in files {
        let file = fs::canonicalize(file).map_err(|error| format!("cannot read {file}: {error}"))?;
        let (folder, mut times) = (file.parent().ok_or("a jobs file must be in a folder")?, Vec::new());
        for row in fs::read_to_string(&file)?.lines().filter(|row| !row.trim().is_empty()) {
            match (time(&ours, row, folder, &output)?, time(&theirs, row, folder, &output)?) {
                (Some(ours), Some(theirs)) => times.push([ours, theirs]),
                _ => eprintln!("left out, because a compiler refuses it: {row}"),
            }
        }
        let (name, jobs) = (folder.file_name().unwrap_or_default().display().to_string(), times.len());
        let [ours, theirs] = [0, 1].map(|index| times.iter().map(|pair| pair[index]).sum::<f64>() / jobs.max(1) as f64);
        let least = times.iter().map(|pair| pair[1] / pair[0]).fold(f64::NAN, f64::min);
        println!("{name:20}{jobs:6}{ours:10.1}{theirs:10.1}{:8.1}{least:8.1}", theirs / ours);
        rows.push(Row { name, jobs, milliseconds: [ours, theirs] });
    }
    let _ = fs::remove_file(output);
    Ok(rows)
}
