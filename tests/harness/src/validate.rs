//! Khronos's and Microsoft's validators, and the compiler that comes with Microsoft's.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Result, ensure};

use crate::case::{Case, Target};
use crate::process;

/// The old `libdxcompiler` that stands in where there is no `dxv`.
pub fn library() -> Option<String> {
    env::var("HLSLC_TEST_VALIDATOR").ok()
}

/// The library is an early build of validator 1.7. It crashes on the operations of Shader Model 6.7, and expects
/// validator 1.6's runtime data of a library whose handles are annotated.
pub fn knows_model(case: &Case) -> bool {
    let is_library = case.shaders.iter().any(|shader| shader.profile == "lib");
    library().is_none() || case.model.as_str() <= if is_library { "6_5" } else { "6_6" }
}

pub fn dxil_arguments(case: &Case) -> &'static [&'static str] {
    if library().is_some() && knows_model(case) { &["-validator-version", "1.7"] } else { &[] }
}

pub fn output(path: &Path, target: Target, arguments: &[String]) -> Result<()> {
    match target {
        Target::Spirv => spirv(path, arguments),
        Target::Dxil if library().is_some() => process::succeed(process::harness("--validate")?.arg(path)).map(drop),
        Target::Dxil => {
            // dxv does not check the digest, but it writes the right one.
            let signed = path.with_extension("signed");
            process::succeed(Command::new("dxv").arg(path).arg("-o").arg(&signed))?;
            ensure!(fs::read(path)?[4..20] == fs::read(signed)?[4..20], "the container's digest is wrong");
            Ok(())
        }
    }
}

fn spirv(path: &Path, arguments: &[String]) -> Result<()> {
    let environment = match arguments.iter().rev().find_map(|argument| argument.strip_prefix("-fspv-target-env=")) {
        Some("vulkan1.1spirv1.4") => "vulkan1.1spv1.4",
        Some("universal1.5") => "spv1.5",
        other => other.unwrap_or("vulkan1.0"),
    };
    let layout = match arguments.iter().find_map(|argument| argument.strip_prefix("-fvk-use-")?.strip_suffix("-layout"))
    {
        Some("gl") => None,
        Some(_) => Some("--scalar-block-layout"),
        None => Some("--relax-block-layout"),
    };
    process::succeed(Command::new("spirv-val").args(["--target-env", environment]).args(layout).arg(path)).map(drop)
}

pub fn compile_with_dxc(source: &Path, output: &Path, flags: &[String]) -> Result<()> {
    match library() {
        Some(_) => process::succeed(process::harness("--compile")?.arg(source).arg(output).args(flags)).map(drop),
        None => process::succeed(Command::new("dxc").args(flags).arg("-Fo").arg(output).arg(source)).map(drop),
    }
}
