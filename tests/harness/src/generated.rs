//! Random programs as trials, and the shrinking of one that fails.

use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail};
use hlslc_generator::{Program, generate};
use libtest_mimic::Trial;

use crate::case::{Case, Kind, Target};
use crate::{check, process};

const USUAL_SEEDS: &str = "0..180";

fn run(compiler: &str, program: &Program, target: Target, level: &str) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let path = scratch.path().join("generated.hlsl");
    fs::write(&path, program.to_string())?;
    check::run_with(compiler, &Case::read(&path, Kind::Execution)?, target, level)
}

/// A failure also says what DXC makes of the program, if it is on `PATH`: when both fail alike, the generator or the
/// driver is the likelier culprit.
fn judge(seed: u64, target: Target, level: &str) -> Result<()> {
    let program = generate(seed);
    let Err(fault) = run(&process::compiler()?, &program, target, level) else { return Ok(()) };
    if process::run(Command::new("dxc").arg("--version")).is_err() {
        return Err(fault);
    }
    match run("dxc", &program, target, level) {
        Ok(()) => bail!("{fault:#}\nDXC's build gives the expected values"),
        Err(theirs) => bail!("{fault:#}\nDXC's build fails too: {theirs:#}"),
    }
}

/// For the seeds in `$HLSLC_TEST_SEEDS`, such as `100..2000`.
pub fn trials() -> Result<Vec<Trial>> {
    let seeds = env::var("HLSLC_TEST_SEEDS").unwrap_or(USUAL_SEEDS.into());
    let (first, end) = seeds.split_once("..").context("HLSLC_TEST_SEEDS must be a range, such as 0..100")?;
    let mut trials = Vec::new();
    for seed in first.parse::<u64>()?..end.parse()? {
        let target_count = if generate(seed).suits_direct3d() { 2 } else { 1 };
        for target in [Target::Spirv, Target::Dxil].into_iter().take(target_count) {
            for level in ["-O3", "-Od"] {
                let run = move || judge(seed, target, level).map_err(|error| format!("{error:#}").into());
                trials.push(Trial::test(format!("generated/{seed} {} {level}", target.name()), run));
            }
        }
    }
    Ok(trials)
}

pub fn print(seed: &str) -> Result<()> {
    print!("{}", generate(seed.parse()?));
    Ok(())
}

/// Prints the smallest program that it can find which fails as the seed's does.
pub fn shrink(seed: &str, target: &str, level: &str) -> Result<()> {
    let target =
        [Target::Spirv, Target::Dxil].into_iter().find(|known| known.name() == target).context("no such target")?;
    let compiler = process::compiler()?;
    // The first word tells a wrong value from an invalid output, and both from a refusal.
    let symptom = |program: &Program| {
        run(&compiler, program, target, level)
            .err()
            .map(|error| error.to_string().split(' ').take(1).collect::<String>())
    };
    let program = generate(seed.parse()?);
    let original = symptom(&program).context("this program passes")?;
    print!("{}", hlslc_generator::shrink(program, |smaller| symptom(smaller).as_ref() == Some(&original)));
    Ok(())
}
