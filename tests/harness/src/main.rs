//! Runs the HLSL files under `tests/` through the compiler that `$HLSLC` names. See docs/testing.md.

mod case;
mod check;
mod convert;
mod examples;
mod executor;
mod generated;
mod gpu;
mod interpret;
mod link;
mod old_dxc;
mod picture;
mod process;
mod resource;
mod sweep;
mod timing;
mod validate;
mod value;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use anyhow::{Context, Result};
use libtest_mimic::{Arguments, Trial};

use case::{Case, Kind, Target};

fn hlsl_files(folder: &Path, found: &mut Vec<PathBuf>) -> Result<()> {
    for entry in fs::read_dir(folder).with_context(|| folder.display().to_string())? {
        let path = entry?.path();
        if path.is_dir() {
            hlsl_files(&path, found)?;
        } else if path.extension().is_some_and(|extension| extension == "hlsl") {
            found.push(path);
        }
    }
    Ok(())
}

/// One trial for each target and optimisation level of a file.
fn trials_of(name: &str, path: &Path, kind: Kind) -> Vec<Trial> {
    let case = match Case::read(path, kind) {
        Ok(case) => case,
        Err(error) => return vec![Trial::test(name, move || Err(format!("bad header: {error:#}").into()))],
    };
    let levels: &[&str] = if kind == Kind::Execution { &["-O3", "-Od"] } else { &["-O3"] };
    let mut trials = Vec::new();
    for &target in &case.targets {
        for &level in levels {
            let unchecked = target == Target::Dxil && kind != Kind::Errors && !validate::knows_model(&case);
            let reason = if unchecked { " (not validated: no dxv on PATH)" } else { "" };
            let case = case.clone();
            let run = move || check::run(&case, target, level).map_err(|error| format!("{error:#}").into());
            trials.push(Trial::test(format!("{name} {} {level}{reason}", target.name()), run));
        }
    }
    trials
}

fn run_tests() -> Result<ExitCode> {
    let root =
        env::var_os("HLSLC_TEST_ROOT").map_or_else(|| Path::new(env!("CARGO_MANIFEST_DIR")).join(".."), PathBuf::from);
    let root = root.canonicalize()?;
    let mut trials = Vec::new();
    for (folder, kind) in [("errors", Kind::Errors), ("output", Kind::Output), ("execution", Kind::Execution)] {
        let mut paths = Vec::new();
        hlsl_files(&root.join(folder), &mut paths)?;
        paths.sort();
        for path in paths {
            trials.extend(trials_of(&path.strip_prefix(&root)?.with_extension("").display().to_string(), &path, kind));
        }
    }
    trials.extend(examples::trials(&root.join("..")));
    trials.extend(generated::trials()?);
    let conclusion = libtest_mimic::run(&Arguments::from_args(), trials);
    let matched_nothing = conclusion.num_filtered_out > 0 && conclusion.num_passed + conclusion.num_ignored == 0;
    Ok(if matched_nothing { ExitCode::FAILURE } else { conclusion.exit_code() })
}

fn main() -> ExitCode {
    // Foreign code runs in a process of its own, so that a crash in it fails one test.
    let arguments: Vec<String> = env::args().skip(1).collect();
    let outcome = match &arguments[..] {
        [mode, shader] if mode == "--validate" => old_dxc::validate(Path::new(shader)).map(|()| ExitCode::SUCCESS),
        [mode, source, output, flags @ ..] if mode == "--compile" => {
            old_dxc::compile(source.as_ref(), output.as_ref(), flags).map(|()| ExitCode::SUCCESS)
        }
        [mode] if mode == "--serve" => executor::serve().map(|()| ExitCode::SUCCESS),
        [mode, case, shader, output] if mode == "--convert" => {
            convert::to_file(case.as_ref(), shader.as_ref(), output.as_ref()).map(|()| ExitCode::SUCCESS)
        }
        [mode, seeds] if mode == "--sweep" => sweep::run(seeds, None),
        [mode, seeds, peer] if mode == "--sweep" => sweep::run(seeds, Some(peer)),
        [mode, seed, target] if mode == "--program" => generated::print(seed, target).map(|()| ExitCode::SUCCESS),
        [mode, seed, target, level] if mode == "--shrink" => {
            generated::shrink(seed, target, level).map(|()| ExitCode::SUCCESS)
        }
        [mode, peer, shaders @ ..] if mode == "--time" => timing::compare(peer, shaders).map(|()| ExitCode::SUCCESS),
        _ => run_tests(),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("{error:#}");
        ExitCode::FAILURE
    })
}
