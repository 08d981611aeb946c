//! `--time`: how long shaders run on lavapipe, as two compilers build them.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::case::{Case, Kind, Target};
use crate::{check, convert, gpu, process};

/// The first also compiles the shader to machine code. The fastest is the least disturbed.
const RUNS: usize = 25;

/// Whether two words differ by no more than rounding would explain, if they are floats.
fn agree(a: u32, b: u32) -> bool {
    let (x, y) = (f32::from_bits(a), f32::from_bits(b));
    let are_floats = !x.is_subnormal() && !y.is_subnormal();
    a == b || are_floats && (x.is_nan() && y.is_nan() || (x - y).abs() <= 1e-3 * x.abs().max(1.0))
}

fn record(compiler: &str, case: &Case, target: Target) -> Result<gpu::Recording> {
    let scratch = tempfile::tempdir()?;
    let (output, arguments) = (scratch.path().join("out"), check::arguments(case, &case.shaders[0], target, "-O3"));
    process::succeed(Command::new(compiler).args(arguments).arg("-Fo").arg(&output).arg(&case.path))?;
    gpu::record(case, &convert::modules(case, &[output])?)
}

pub fn compare(peer: &str, shaders: &[String]) -> Result<()> {
    println!("{:24}{:8}{:>10}{:>10}{:>8}", "shader", "target", "hlslc ms", "peer ms", "ratio");
    for path in shaders.iter().map(Path::new) {
        let case = Case::read(path, Kind::Execution)?;
        for &target in &case.targets {
            let builds = [record(&process::compiler()?, &case, target)?, record(peer, &case, target)?];
            let mut fastest = [Duration::MAX; 2];
            for index in (0..2).cycle().take(2 * RUNS) {
                let start = Instant::now();
                builds[index].run()?;
                fastest[index] = fastest[index].min(start.elapsed());
            }
            let [ours, theirs] = builds.map(|build| build.results().concat());
            let wrong = ours.iter().zip(&theirs).filter(|&(&a, &b)| !agree(a, b)).count();
            ensure!(100 * wrong <= ours.len(), "the two builds of {} differ in {wrong} words", path.display());
            let ([ours, theirs], name) =
                (fastest.map(|time| time.as_secs_f64() * 1000.0), path.file_stem().unwrap_or_default());
            println!(
                "{:24}{:8}{ours:10.1}{theirs:10.1}{:8.2}",
                name.display().to_string(),
                target.name(),
                ours / theirs
            );
        }
    }
    Ok(())
}
