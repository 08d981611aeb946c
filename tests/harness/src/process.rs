//! Running a tool under a time limit.

use std::io::{Read, Seek};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use wait_timeout::ChildExt;

pub const TIME_LIMIT: Duration = Duration::from_secs(120);

/// Returns the exit status and all that was printed.
pub fn run(command: &mut Command) -> Result<(i32, String)> {
    let program = command.get_program().display().to_string();
    let mut log = tempfile::tempfile()?;
    command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?);
    let mut child = command.spawn().with_context(|| format!("cannot run {program}; tests/run sets up the tools"))?;
    let Some(status) = child.wait_timeout(TIME_LIMIT)? else {
        child.kill()?;
        child.wait()?;
        bail!("{program} ran for more than {TIME_LIMIT:?}");
    };
    let mut printed = Vec::new();
    log.rewind()?;
    log.read_to_end(&mut printed)?;
    let printed = String::from_utf8_lossy(&printed).into_owned();
    Ok((status.code().with_context(|| format!("{program} crashed ({status})\n{printed}"))?, printed))
}

/// Returns all that was printed, which is the error if the tool fails.
pub fn succeed(command: &mut Command) -> Result<String> {
    let (status, printed) = run(command)?;
    ensure!(status == 0, "{}", printed.trim_end());
    Ok(printed)
}

/// This program again, in one of its hidden modes.
pub fn harness(mode: &str) -> Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg(mode);
    Ok(command)
}

/// The compiler under test.
pub fn compiler() -> Result<String> {
    std::env::var("HLSLC").context("HLSLC must name the compiler; tests/run sets it")
}
