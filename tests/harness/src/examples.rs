//! The example projects, each built in a copy, and built again after an included file changes.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use libtest_mimic::Trial;

use crate::process;

/// Builds the project in a folder, and returns something that depends on its shaders.
type Build = fn(repository: &Path, project: &Path) -> Result<Vec<u8>>;

pub fn trials(repository: &Path) -> Vec<Trial> {
    let trial = |(name, build): (&'static str, Build)| {
        let repository = repository.to_owned();
        Trial::test(format!("examples/{name}"), move || {
            check(&repository, name, build).map_err(|error| format!("{error:#}").into())
        })
    };
    [("build-script", cargo as Build), ("cmake", cmake)].map(trial).into()
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let (name, is_folder) = entry.map(|entry| (entry.file_name(), entry.path().is_dir()))?;
        if !is_folder {
            fs::copy(from.join(&name), to.join(&name))?;
        } else if name != "target" {
            copy(&from.join(&name), &to.join(&name))?;
        }
    }
    Ok(())
}

fn check(repository: &Path, name: &str, build: Build) -> Result<()> {
    let (repository, scratch) = (repository.canonicalize()?, tempfile::tempdir()?);
    let project = scratch.path().join("my project");
    copy(&repository.join("examples").join(name), &project)?;
    let first = build(&repository, &project)?;
    let include = project.join("shaders/tint.hlsli");
    fs::write(&include, fs::read_to_string(&include)?.replace("0.25", "0.75"))?;
    ensure!(build(&repository, &project)? != first, "the shader was not compiled again after its include changed");
    Ok(())
}

fn cargo(repository: &Path, project: &Path) -> Result<Vec<u8>> {
    let manifest = project.join("Cargo.toml");
    if !project.join("Cargo.lock").exists() {
        fs::write(&manifest, fs::read_to_string(&manifest)?.replace("../..", &repository.to_string_lossy()))?;
        fs::copy(repository.join("Cargo.lock"), project.join("Cargo.lock"))?;
    }
    // This builds the whole compiler, which can take longer than `process::run` waits.
    let mut command = Command::new("cargo");
    command.args(["run", "--quiet", "--target-dir"]).arg(repository.join("target/example")).current_dir(project);
    let output = command.output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(output.stdout)
}

fn cmake(_: &Path, project: &Path) -> Result<Vec<u8>> {
    let cmake = |arguments: &[&str]| process::succeed(Command::new("cmake").args(arguments).current_dir(project));
    cmake(&["-G", "Ninja", "-B", "build", &format!("-DHLSLC={}", process::compiler()?)])?;
    cmake(&["--build", "build"])?;
    ensure!(
        cmake(&["--build", "build"])?.contains("no work to do"),
        "the shaders are compiled when nothing has changed"
    );
    Ok([fs::read(project.join("build/glow.dxil"))?, fs::read(project.join("build/glow.spv"))?].concat())
}
