//! Random programs as trials, and the shrinking of one that fails.

use std::{env, fs};

use anyhow::{Context, Result};
use hlslc_generator::{Program, generate};
use libtest_mimic::Trial;

use crate::case::{Case, Kind, Target};
use crate::check;

const USUAL_SEEDS: &str = "0..50";

fn run(program: &Program, target: Target, level: &str) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let path = scratch.path().join("generated.hlsl");
    fs::write(&path, program.to_string())?;
    check::run(&Case::read(&path, Kind::Execution)?, target, level)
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
                let run = move || run(&generate(seed), target, level).map_err(|error| format!("{error:#}").into());
                trials.push(Trial::test(format!("generated/{seed} {} {level}", target.name()), run));
            }
        }
    }
    Ok(trials)
}

/// Prints the smallest program that it can find which fails as the seed's does.
pub fn shrink(seed: &str, target: &str, level: &str) -> Result<()> {
    let target =
        [Target::Spirv, Target::Dxil].into_iter().find(|known| known.name() == target).context("no such target")?;
    // The first word tells a wrong value from an invalid output, and both from a refusal.
    let symptom = |program: &Program| {
        run(program, target, level).err().map(|error| error.to_string().split(' ').take(1).collect::<String>())
    };
    let program = generate(seed.parse()?);
    let original = symptom(&program).context("this program passes")?;
    print!("{}", hlslc_generator::shrink(program, |smaller| symptom(smaller).as_ref() == Some(&original)));
    Ok(())
}
