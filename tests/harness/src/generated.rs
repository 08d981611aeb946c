//! Random programs as trials, and the shrinking of one that fails.

use std::ops::Range;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail};
use hlslc_generator::{Program, generate};
use libtest_mimic::Trial;

use crate::case::{Case, Kind, Target};
use crate::{check, process, sweep};

const USUAL_SEEDS: &str = "0..120";

pub fn seeds(range: &str) -> Result<Range<u64>> {
    let (first, end) = range.split_once("..").context("seeds must be a range, such as 0..100")?;
    Ok(first.parse()?..end.parse()?)
}

pub fn targets(program: &Program) -> &'static [Target] {
    if program.suits_direct3d() { &[Target::Spirv, Target::Dxil] } else { &[Target::Spirv] }
}

fn target_named(name: &str) -> Result<Target> {
    [Target::Spirv, Target::Dxil].into_iter().find(|known| known.name() == name).context("expected spirv or dxil")
}

fn text(program: &Program, target: Target) -> String {
    program.text(match target {
        Target::Spirv => hlslc_generator::Target::Spirv,
        Target::Dxil => hlslc_generator::Target::Dxil,
    })
}

pub fn write_case(program: &Program, target: Target, folder: &Path) -> Result<Case> {
    let path = folder.join("generated.hlsl");
    fs::write(&path, text(program, target))?;
    Case::read(&path, Kind::Execution)
}

fn run(compiler: &str, program: &Program, target: Target, level: &str) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    check::run_with(compiler, &write_case(program, target, scratch.path())?, target, level)
}

fn run_as_in_sweep(compiler: &str, program: &Program, target: Target, level: &str) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let case = write_case(program, target, scratch.path())?;
    sweep::examine(compiler, &case, target, level, &scratch.path().join("shader"))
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
    let mut trials = Vec::new();
    for seed in seeds(&env::var("HLSLC_TEST_SEEDS").unwrap_or(USUAL_SEEDS.into()))? {
        for &target in targets(&generate(seed)) {
            for level in ["-O3", "-Od"] {
                let run = move || judge(seed, target, level).map_err(|error| format!("{error:#}").into());
                trials.push(Trial::test(format!("generated/{seed} {} {level}", target.name()), run));
            }
        }
    }
    Ok(trials)
}

pub fn print(seed: &str, target: &str) -> Result<()> {
    print!("{}", text(&generate(seed.parse()?), target_named(target)?));
    Ok(())
}

/// Prints the smallest program that it can find which fails as the seed's does.
pub fn shrink(seed: &str, target: &str, level: &str) -> Result<()> {
    let (program, target, compiler) = (generate(seed.parse()?), target_named(target)?, process::compiler()?);
    // The sweep's checks are much the cheaper, where they show the fault.
    let check = if run_as_in_sweep(&compiler, &program, target, level).is_err() { run_as_in_sweep } else { run };
    // The first word tells a wrong value from an invalid output, and both from a refusal.
    let symptom = |program: &Program| {
        let fault = check(&compiler, program, target, level).err()?;
        Some(fault.to_string().split(' ').take(1).collect::<String>())
    };
    let original = symptom(&program).context("this program passes")?;
    let smallest = hlslc_generator::shrink(program, |smaller| symptom(smaller).as_ref() == Some(&original));
    print!("{}", text(&smallest, target));
    Ok(())
}
