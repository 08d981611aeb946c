//! Compares what two compilers' builds compute. See docs/correctness.md.

mod jobs;

use std::path::{self, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use anyhow::{Context, Result, bail};

const USAGE: &str = "usage: hlslc-interpreter --compare COMPILER [--cache FOLDER] JOBS...
       hlslc-interpreter --binaries REFERENCE SUBJECT [UNOPTIMISED-REFERENCE]";

/// Jobs run in their own folders, so a relative path would not lead to the compiler. A bare name is looked up on `PATH`.
fn program(name: &str) -> Result<PathBuf> {
    Ok(if name.contains(path::is_separator) { path::absolute(name)? } else { name.into() })
}

/// Returns whether anything disagrees.
fn run(arguments: &[String]) -> Result<bool> {
    match arguments {
        [mode, reference, rest @ ..] if mode == "--compare" && !rest.is_empty() => {
            let (cache, files) = match rest {
                [flag, folder, files @ ..] if flag == "--cache" => (Some(folder.into()), files),
                files => (None, files),
            };
            let subject = env::var("HLSLC").context("HLSLC must name the compiler; tests/run sets it")?;
            jobs::run(&jobs::Compilers { reference: program(reference)?, subject: program(&subject)?, cache }, files)
        }
        [mode, files @ ..] if mode == "--binaries" && (2..=3).contains(&files.len()) => {
            let builds = files.iter().map(|it| fs::read(it).with_context(|| it.clone())).collect::<Result<Vec<_>>>()?;
            let comparison = hlslc_interpreter::compare(&builds[0], &builds[1], builds.get(2).map(Vec::as_slice))?;
            comparison
                .differences
                .iter()
                .chain(&comparison.contradictions)
                .for_each(|difference| println!("{difference}"));
            let hlslc_interpreter::Comparison { values, left_out, declarations, .. } = comparison;
            println!(
                "{}: {values} values and {declarations} declarations agree, {left_out} left out",
                jobs::verdict(&comparison)
            );
            Ok(!comparison.differences.is_empty())
        }
        _ => bail!(USAGE),
    }
}

fn main() -> ExitCode {
    match run(&Vec::from_iter(env::args().skip(1))) {
        Ok(disagrees) => ExitCode::from(u8::from(disagrees)),
        Err(error) => {
            eprintln!("{error:#}");
            ExitCode::from(2)
        }
    }
}
