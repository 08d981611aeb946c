//! The `hlslc` command.

mod batch;
mod colour;
mod header;
mod identity;
mod job;
mod lsp;
mod obtain;
mod plan;

mod words;
mod write;

use std::io::{self, Write};
use std::process::ExitCode;

use hlslc::FileSystem;
use hlslc::driver::{self, Snapshot};

use plan::Plan;
use words::CommandLine;

/// What one command line has to say.
#[derive(Default)]
struct Transcript {
    stdout: Vec<u8>,
    stderr: String,
    failed: bool,
}

impl Transcript {
    fn error(message: &str) -> Transcript {
        let mut transcript = Transcript::default();
        transcript.fail(message);
        transcript
    }

    fn text(text: String) -> Transcript {
        Transcript { stdout: text.into_bytes(), ..Transcript::default() }
    }

    fn fail(&mut self, message: &str) {
        self.stderr += &format!("error: {message}\n");
        self.failed = true;
    }

    /// Returns whether the command succeeded, printing included.
    fn print(mut self) -> bool {
        let mut stdout = io::stdout().lock();
        if let Err(error) = stdout.write_all(&self.stdout).and_then(|()| stdout.flush()) {
            self.fail(&format!("cannot write to standard output: {error}"));
        }
        // There is nowhere to report that this failed.
        let _ = io::stderr().write_all(colour::paint(&self.stderr).as_bytes());
        !self.failed
    }
}

fn main() -> ExitCode {
    if std::env::var_os("RUST_BACKTRACE").is_none() {
        // The pipeline catches a panic and reports its message, but only a hook learns where it was.
        std::panic::set_hook(Box::new(|panic| {
            if let Some(location) = panic.location() {
                let _ = writeln!(io::stderr(), "hlslc failed at {location}");
            }
        }));
    }
    let transcript =
        driver::on_worker(run).and_then(|outcome| outcome).unwrap_or_else(|message| Transcript::error(&message));
    if transcript.print() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn run() -> Result<Transcript, String> {
    let arguments: Result<Vec<_>, _> = std::env::args_os().skip(1).map(|argument| argument.into_string()).collect();
    let arguments =
        arguments.map_err(|argument| format!("the argument '{}' is not valid Unicode", argument.display()))?;
    // Some clients add `--stdio` unasked.
    if arguments == ["lsp"] || arguments == ["lsp", "--stdio"] {
        return Ok(Transcript { failed: !lsp::serve()?, ..Transcript::default() });
    }
    let line = CommandLine::read(arguments)?;
    colour::choose(&line.words);
    if let Some(settings) = batch::Settings::new(&line)? {
        return batch::run(&settings);
    }
    let (options, request) = driver::parse_command(&line.words)?;
    Ok(if request.help {
        Transcript::text(driver::help())
    } else if request.version {
        Transcript::text(format!("hlslc {}\n", env!("CARGO_PKG_VERSION")))
    } else {
        job::run(&Plan::new(options, request, line.files)?, &Snapshot::new(&FileSystem), None).transcript
    })
}
