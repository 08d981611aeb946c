//! Many generated programs at little cost: the interpreters run them instead of lavapipe.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};
use hlslc_generator::{Program, generate};

use crate::case::{Case, Target};
use crate::{check, convert, generated, interpret, process};

/// One program in this many is built with `-Od`, and the rest with `-O3`.
const UNOPTIMIZED_SHARE: u64 = 4;

/// Compiles a program and checks its values. DXIL must also convert to valid SPIR-V that gives them. An error's first word
/// says which step failed.
pub fn examine(compiler: &str, case: &Case, target: Target, level: &str, output: &Path) -> Result<()> {
    let arguments = check::arguments(case, &case.shaders[0], target, level);
    process::succeed(Command::new(compiler).args(arguments).arg("-Fo").arg(output).arg(&case.path))
        .context("refused")?;
    interpret::execute(case, target, output).context("wrong")?;
    if target == Target::Dxil && convert::knows_model(case) {
        let converted = output.with_extension("converted");
        process::succeed(process::harness("--convert")?.args([&case.path, output, &converted]))
            .context("unconvertible")?;
        let rules = ["--target-env", "vulkan1.3", "--scalar-block-layout"];
        process::succeed(Command::new("spirv-val").args(rules).arg(&converted)).context("unstructured")?;
        interpret::execute(case, Target::Spirv, &converted).context("misconverted")?;
    }
    Ok(())
}

/// What the values cannot show, such as whether a handle is coherent.
fn compare_builds(theirs: &Path, ours: &Path) -> Result<()> {
    let differences = hlslc_interpreter::compare(&fs::read(theirs)?, &fs::read(ours)?, None)?.differences;
    ensure!(differences.is_empty(), "{}", differences.join("; "));
    Ok(())
}

/// The verdicts on the compiler's build and, if there is a peer, on the peer's.
fn judge(program: &Program, target: Target, level: &str, peer: Option<&str>) -> Result<Vec<Result<()>>> {
    let scratch = tempfile::tempdir()?;
    let (ours, theirs) = (scratch.path().join("ours"), scratch.path().join("theirs"));
    let case = generated::write_case(program, target, scratch.path())?;
    let mut verdicts = vec![examine(&process::compiler()?, &case, target, level, &ours)];
    verdicts.extend(peer.map(|peer| examine(peer, &case, target, level, &theirs)));
    if let [verdict @ Ok(()), Ok(())] = &mut verdicts[..] {
        *verdict = compare_builds(&theirs, &ours).context("different");
    }
    Ok(verdicts)
}

/// Prints each failure, and how many there are of each kind. Only the compiler's own make the run fail.
pub fn run(seeds: &str, peer: Option<&str>) -> Result<ExitCode> {
    let (mut tally, mut status) = (BTreeMap::<_, usize>::new(), ExitCode::SUCCESS);
    for seed in generated::seeds(seeds)? {
        let (program, level) = (generate(seed), if seed.is_multiple_of(UNOPTIMIZED_SHARE) { "-Od" } else { "-O3" });
        for &target in generated::targets(&program) {
            for (whose, verdict) in ["ours", "peer"].into_iter().zip(judge(&program, target, level, peer)?) {
                if let Err(fault) = &verdict {
                    let report = format!("{fault:#}");
                    println!("{seed} {} {level} {whose}: {}", target.name(), report.lines().next().unwrap_or_default());
                    status = if whose == "ours" { ExitCode::FAILURE } else { status };
                }
                let outcome = verdict.map_or_else(|fault| fault.to_string(), |()| "right".to_owned());
                *tally.entry((whose, target.name(), outcome)).or_default() += 1;
            }
        }
    }
    tally.iter().for_each(|((whose, target, outcome), count)| println!("{whose} {target} {outcome}: {count}"));
    Ok(status)
}
