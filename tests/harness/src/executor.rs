//! The process in which shaders run, so that a crash in the driver or the converter fails only one test.
//!
//! Starting lavapipe takes longer than running most tests, so each test thread keeps its process for the next.
//! A request and its reply are each one line of JSON.

use std::cell::RefCell;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;

use anyhow::{Context, Result, anyhow, bail};

use crate::{check, process};

/// The process frees nothing, so it is replaced now and then.
const CASES_PER_PROCESS: usize = 200;
/// Tells a reply from what foreign code prints.
const REPLY: &str = "reply ";

struct Executor {
    child: Child,
    replies: Receiver<String>,
    cases: usize,
}

thread_local! {
    static IDLE: RefCell<Option<Executor>> = const { RefCell::new(None) };
}

impl Executor {
    fn start() -> Result<Executor> {
        let mut child = process::harness("--serve")?.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let lines = BufReader::new(child.stdout.take().context("no pipe")?).lines().map_while(Result::ok);
        let (sender, replies) = mpsc::channel();
        thread::spawn(move || {
            lines.filter_map(|line| Some(line.split_once(REPLY)?.1.to_owned())).try_for_each(|it| sender.send(it))
        });
        Ok(Executor { child, replies, cases: 0 })
    }

    /// Returns what is wrong with the case's results.
    fn ask(&mut self, paths: &[&Path]) -> Result<Option<String>> {
        self.cases += 1;
        writeln!(self.child.stdin.as_ref().context("no pipe")?, "{}", serde_json::to_string(paths)?)?;
        match self.replies.recv_timeout(process::TIME_LIMIT) {
            Ok(reply) => Ok(serde_json::from_str(&reply)?),
            Err(RecvTimeoutError::Timeout) => bail!("the shader ran for more than {:?}", process::TIME_LIMIT),
            Err(RecvTimeoutError::Disconnected) => bail!("lavapipe or the converter crashed ({})", self.child.wait()?),
        }
    }
}

impl Drop for Executor {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// Runs the compiled shaders, one file for each of the case's, and compares what they wrote.
pub fn execute(case: &Path, shaders: &[PathBuf]) -> Result<()> {
    let mut executor = IDLE.take().map_or_else(Executor::start, Ok)?;
    let paths: Vec<&Path> = [case].into_iter().chain(shaders.iter().map(PathBuf::as_path)).collect();
    if let Some(fault) = executor.ask(&paths)? {
        return Err(anyhow!(fault));
    }
    IDLE.set(Some(executor).filter(|executor| executor.cases < CASES_PER_PROCESS));
    Ok(())
}

/// The other end, which lasts until its input closes.
pub fn serve() -> Result<()> {
    for request in io::stdin().lines() {
        let paths: Vec<PathBuf> = serde_json::from_str(&request?)?;
        let (case, shaders) = paths.split_first().context("an empty request")?;
        let fault = check::execute(case, shaders).err().map(|error| format!("{error:#}"));
        println!("{REPLY}{}", serde_json::to_string(&fault)?);
    }
    Ok(())
}
