//! Tests whose shader is linked from libraries.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::case::{Case, Target};
use crate::{process, validate};

/// For DXIL, the library with this macro is compiled by DXC.
const FOREIGN: &str = "BY_DXC";

/// What ends the command line that makes a test's shader: its file, or `-link` and the libraries, which this compiles.
pub fn input(
    compiler: &str,
    case: &Case,
    target: Target,
    arguments: &[String],
    scratch: &Path,
) -> Result<Vec<OsString>> {
    if case.libraries.is_empty() {
        return Ok(vec![case.path.clone().into()]);
    }
    let mut paths = Vec::new();
    for name in &case.libraries {
        let path = scratch.join(name);
        let mut flags =
            Vec::from_iter(arguments.iter().filter(|it| !it.starts_with("-T") && !it.starts_with("-E")).cloned());
        // DXC refuses to tie an offline library to a validator.
        if let Some(at) = flags.iter().position(|flag| flag == "-validator-version") {
            flags.drain(at..at + 2);
        }
        flags.push(format!("-D{name}"));
        flags.extend(
            match target {
                Target::Dxil => &["-Tlib_6_x"][..],
                Target::Spirv => &["-Tlib_6_3", "-fspv-target-env=universal1.5"],
            }
            .iter()
            .map(|&flag| flag.to_owned()),
        );
        let compiled = match target == Target::Dxil && name == FOREIGN {
            true => validate::compile_with_dxc(&case.path, &path, &flags),
            false => {
                process::succeed(Command::new(compiler).args(flags).arg("-Fo").arg(&path).arg(&case.path)).map(drop)
            }
        };
        compiled.with_context(|| format!("cannot compile the library {name}"))?;
        paths.push(path.display().to_string());
    }
    Ok(vec!["-link".into(), paths.join(";").into()])
}
