//! Builds each job of a list with two compilers, and compares the builds.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, io};

use anyhow::{Context, Result};
use hlslc_interpreter::{Comparison, compare};
use wait_timeout::ChildExt;

/// A job shows no more than so many of its differences.
const DIFFERENCES_SHOWN: usize = 4;
/// A compiler that takes longer counts as refusing the job.
const TIME_LIMIT: Duration = Duration::from_secs(120);

pub struct Compilers {
    pub reference: PathBuf,
    pub subject: PathBuf,
    /// Where the reference's builds are kept, under a hash of the folder and the arguments.
    pub cache: Option<PathBuf>,
}

/// One row of a jobs file.
struct Job<'a> {
    folder: &'a Path,
    arguments: Vec<String>,
}

impl Job<'_> {
    /// `None` if the compiler refuses it.
    fn build(&self, compiler: &Path, flags: &[&str]) -> Result<Option<Vec<u8>>> {
        let scratch = tempfile::tempdir()?;
        let (output, mut command) = (scratch.path().join("shader"), Command::new(compiler));
        command.args(&self.arguments).args(flags).arg("-Fo").arg(&output).current_dir(self.folder);
        let child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let mut child = child.with_context(|| format!("cannot run {}", compiler.display()))?;
        let Some(status) = child.wait_timeout(TIME_LIMIT)? else {
            child.kill()?;
            child.wait()?;
            return Ok(None);
        };
        Ok(fs::read(output).ok().filter(|_| status.success()))
    }

    /// In the cache, a refusal is an empty file.
    fn build_reference(&self, compilers: &Compilers, flags: &[&str]) -> Result<Option<Vec<u8>>> {
        let Some(cache) = &compilers.cache else { return self.build(&compilers.reference, flags) };
        let mut hasher = DefaultHasher::new();
        (&compilers.reference, self.folder, &self.arguments, flags).hash(&mut hasher);
        let path = cache.join(format!("{:016x}.bin", hasher.finish()));
        match fs::read(&path) {
            Ok(bytes) => Ok(Some(bytes).filter(|bytes| !bytes.is_empty())),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let build = self.build(&compilers.reference, flags)?;
                fs::create_dir_all(cache)?;
                let whole = tempfile::NamedTempFile::new_in(cache)?;
                fs::write(&whole, build.as_deref().unwrap_or_default())?;
                whole.persist(&path)?;
                Ok(build)
            }
            Err(error) => Err(error).with_context(|| path.display().to_string()),
        }
    }

    /// `None` unless both compilers accept it. The inner error is what the interpreters cannot run.
    fn compare(&self, compilers: &Compilers) -> Result<Option<Result<Comparison>>> {
        let Some(reference) = self.build_reference(compilers, &[])? else { return Ok(None) };
        let Some(subject) = self.build(&compilers.subject, &[])? else { return Ok(None) };
        let comparison = compare(&reference, &subject, None);
        if comparison.as_ref().is_ok_and(|it| !it.differences.is_empty())
            && let Some(unoptimised) = self.build_reference(compilers, &["-Od"])?
        {
            return Ok(Some(compare(&reference, &subject, Some(&unoptimised))));
        }
        Ok(Some(comparison))
    }
}

pub const DISAGREE: &str = "disagree";
const AGREE: &str = "agree";

/// The heading under which a comparison is counted.
pub fn verdict(comparison: &Comparison) -> &'static str {
    match comparison {
        Comparison { differences, .. } if !differences.is_empty() => DISAGREE,
        Comparison { contradictions, .. } if !contradictions.is_empty() => "agree with the reference's -Od build only",
        Comparison { values: 1.., .. } => AGREE,
        Comparison { left_out: 1.., .. } => "no result is defined",
        Comparison { unfinished: 1.., .. } => "too long to run",
        _ => "neither build writes anything",
    }
}

/// Prints each job that does not simply agree, and then the totals. Returns whether any disagrees.
pub fn run(compilers: &Compilers, files: &[String]) -> Result<bool> {
    let mut counts = BTreeMap::<(&str, &str), u32>::new();
    for file in files {
        let path = std::path::absolute(file)?;
        let rows = fs::read_to_string(&path).with_context(|| file.clone())?;
        for (line, row) in (1..).zip(rows.lines()) {
            let arguments = shlex::split(row).with_context(|| format!("{file}:{line}: a quote is not closed"))?;
            if arguments.is_empty() {
                continue;
            }
            let target = if arguments.iter().any(|it| it == "-spirv") { "SPIR-V" } else { "DXIL" };
            let job = Job { folder: path.parent().context("a jobs file has no folder")?, arguments };
            let (heading, details) = match job.compare(compilers)? {
                None => ("refused by either compiler", Vec::new()),
                Some(Ok(comparison)) => {
                    (verdict(&comparison), [comparison.differences, comparison.contradictions].concat())
                }
                Some(Err(reason)) => ("cannot be run", vec![format!("{reason:#}")]),
            };
            if heading != AGREE {
                println!("{file}:{line}: {heading}: {row}");
                details.iter().take(DIFFERENCES_SHOWN).for_each(|detail| println!("    {detail}"));
            }
            *counts.entry((target, heading)).or_default() += 1;
        }
    }
    counts.iter().for_each(|((target, heading), count)| println!("{count:6} {target:6} {heading}"));
    Ok(counts.keys().any(|&(_, heading)| heading == DISAGREE))
}
