//! The `hlslc` command. It is public only so that the executable and `libdxcompiler` can call it, and is not part
//! of the library's API.

mod batch;
mod formats;
mod invocation;
mod job;
mod process;
mod words;
mod write;

use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::process::ExitCode;

use crate::{Compiler, args};
pub use invocation::{Artifact, Invocation, Loader};

/// What one command line has to say.
#[derive(Default)]
struct Transcript {
    stdout: Vec<u8>,
    stderr: String,
    failed: bool,
}

impl Transcript {
    fn error(message: &str) -> Transcript {
        Transcript { stdout: Vec::new(), stderr: format!("error: {message}\n"), failed: true }
    }

    fn text(text: String) -> Transcript {
        Transcript { stdout: text.into_bytes(), ..Transcript::default() }
    }

    /// Returns whether the command succeeded, printing included.
    fn print(self) -> bool {
        let mut stdout = io::stdout().lock();
        let printed = stdout.write_all(&self.stdout).and_then(|()| stdout.flush());
        let mut messages = self.stderr;
        if let Err(error) = &printed {
            messages += &format!("error: cannot write to standard output: {error}\n");
        }
        // There is nowhere to report that this failed.
        let _ = io::stderr().write_all(messages.as_bytes());
        !self.failed && printed.is_ok()
    }
}

/// Runs the command that the process's arguments spell.
pub fn main() -> ExitCode {
    if std::env::var_os("RUST_BACKTRACE").is_none() {
        // The pipeline catches a panic and reports its message, but only a hook learns where it was.
        std::panic::set_hook(Box::new(|panic| {
            if let Some(location) = panic.location() {
                let _ = writeln!(io::stderr(), "hlslc failed at {location}");
            }
        }));
    }
    let transcript =
        process::run(run).and_then(|outcome| outcome).unwrap_or_else(|message| Transcript::error(&message));
    if transcript.print() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn run() -> Result<Transcript, String> {
    let arguments = std::env::args_os().skip(1).map(|argument| argument.into_string());
    let arguments: Result<Vec<_>, _> = arguments.collect();
    let arguments =
        arguments.map_err(|argument| format!("the argument '{}' is not valid Unicode", argument.display()))?;
    let arguments = words::with_response_files(arguments)?;
    if let Some(batch) = batch::Batch::from_arguments(&arguments)? {
        return batch.run();
    }
    let (options, request) = args::parse_command(&arguments)?;
    Ok(if request.help {
        Transcript::text(args::help())
    } else if request.version {
        Transcript::text(format!("hlslc {}\n", env!("CARGO_PKG_VERSION")))
    } else {
        // The process ends next, which frees the files sooner than dropping them would.
        job::run(&ManuallyDrop::new(Compiler::new()), &options, request)
    })
}
