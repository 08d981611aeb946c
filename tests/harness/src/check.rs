//! One trial: compile, compare the diagnostics, validate, inspect and execute.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::case::{Case, Kind, Shader, Target};
use crate::resource::FIRST_BINDINGS;
use crate::value::{compare, words};
use crate::{convert, executor, gpu, interpret, link, picture, process, validate};

pub fn arguments(case: &Case, shader: &Shader, target: Target, level: &str) -> Vec<String> {
    let mut arguments = vec![format!("-T{}_{}", shader.profile, case.model), level.to_owned()];
    if shader.profile != "lib" {
        arguments.push(format!("-E{}", shader.entry));
    }
    if target == Target::Dxil {
        arguments.extend(validate::dxil_arguments(case).iter().map(|&argument| argument.to_owned()));
    } else if !case.is_executed() {
        arguments.push("-spirv".into());
    } else {
        arguments.extend(["-spirv".into(), "-fvk-auto-shift-bindings".into()]);
        for (class, first) in FIRST_BINDINGS.into_iter().filter(|first| first.0 != 'c') {
            arguments.extend([format!("-fvk-{class}-shift"), first.to_string(), "0".into()]);
        }
    }
    let own = case.arguments.iter().filter(|(only, _)| only.is_none_or(|only| only == target));
    arguments.extend(own.map(|(_, argument)| argument.clone()));
    arguments
}

pub fn run(case: &Case, target: Target, level: &str) -> Result<()> {
    run_with(&process::compiler()?, case, target, level)
}

pub fn run_with(compiler: &str, case: &Case, target: Target, level: &str) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let (mut outputs, mut messages) = (Vec::new(), String::new());
    for shader in &case.shaders {
        // All the entry points of a library are in one output.
        let output = scratch.path().join(shader.profile);
        if !outputs.contains(&output) {
            let arguments = arguments(case, shader, target, level);
            let input = link::input(compiler, case, target, &arguments, scratch.path())?;
            let (status, printed) =
                process::run(Command::new(compiler).args(&arguments).arg("-Fo").arg(&output).args(input))?;
            let is_as_expected = status == i32::from(case.must_fail()) && !printed.contains("internal compiler error");
            ensure!(is_as_expected, "exit status {status} with {}\n{printed}", arguments.join(" "));
            ensure!(output.exists() != case.must_fail(), "the output must exist exactly when there is no error");
            if !case.must_fail()
                && shader.profile != "rootsig"
                && (target == Target::Spirv || validate::knows_model(case))
            {
                validate::output(&output, target, &arguments)
                    .with_context(|| format!("the {} output is invalid", shader.role))?;
            }
            messages += &printed;
        }
        outputs.push(output);
    }
    diagnostics(case, &messages)?;
    if !case.must_fail() {
        let last = outputs.last().context("no shaders")?;
        if target == Target::Spirv { inspect_spirv(case, last)? } else { inspect_container(case, last)? }
    }
    if case.is_executed() && target == Target::Dxil && !convert::knows_model(case) {
        interpret::execute(case, target, &outputs[0])?;
    } else if case.is_executed() {
        executor::execute(&case.path, &outputs)?;
        if interpret::suits(case) {
            interpret::execute(case, target, &outputs[0]).context("lavapipe passes, but the interpreter does not")?;
        }
    }
    Ok(())
}

/// Every marker must be met. Every error must be marked, and so must every warning if any is.
fn diagnostics(case: &Case, messages: &str) -> Result<()> {
    let place = format!("{}:", case.path.display());
    let checks_warnings = case.markers.iter().any(|marker| marker.severity == "warning");
    let mut unmet: Vec<_> = case.markers.iter().collect();
    for message in messages.lines() {
        let Some((position, rest)) = message.strip_prefix(&place).and_then(|rest| rest.split_once(": ")) else {
            continue;
        };
        let line: usize = position.split(':').next().unwrap_or(position).parse()?;
        let (severity, text) = rest.split_once(": ").unwrap_or((rest, ""));
        let is_marked = case.markers.iter().any(|marker| marker.line == line && marker.severity == severity);
        if !is_marked && (severity == "error" || (severity == "warning" && checks_warnings)) {
            bail!("unexpected {severity} at line {line}\n{messages}");
        }
        unmet.retain(|marker| !(marker.line == line && marker.severity == severity && text.contains(&marker.text)));
    }
    match unmet.first() {
        Some(marker) => bail!("no {} at line {} says \"{}\"\n{messages}", marker.severity, marker.line, marker.text),
        None => Ok(()),
    }
}

fn wgsl(spirv: &[u8]) -> Result<String> {
    let module = naga::front::spv::parse_u8_slice(spirv, &Default::default())?;
    let mut validator =
        naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::all());
    let info = validator.validate(&module)?;
    Ok(naga::back::wgsl::write_string(&module, &info, naga::back::wgsl::WriterFlags::empty())?)
}

fn inspect_spirv(case: &Case, path: &Path) -> Result<()> {
    for check in &case.texts {
        let text = match check.through_naga {
            true => wgsl(&fs::read(path)?).context("naga cannot read the output")?,
            false => process::succeed(Command::new("spirv-dis").arg(path))?,
        };
        let problem = if check.is_wanted { "lacks" } else { "has" };
        ensure!(text.contains(&check.text) == check.is_wanted, "the output {problem} \"{}\"\n{text}", check.text);
    }
    Ok(())
}

fn inspect_container(case: &Case, path: &Path) -> Result<()> {
    const PART_COUNT: usize = 7;
    let container = words(&fs::read(path)?);
    let starts =
        container[PART_COUNT + 1..][..container[PART_COUNT] as usize].iter().map(|&offset| offset as usize / 4);
    let part = |start: usize| {
        let name = String::from_utf8_lossy(&container[start].to_le_bytes()).into_owned();
        (name, &container[start + 2..][..container[start + 1] as usize / 4])
    };
    let parts: Vec<_> = starts.map(part).collect();
    if let Some(expected) = &case.part_names {
        let has_all = expected.split(' ').all(|name| parts.iter().any(|part| part.0 == name));
        ensure!(has_all, "the parts are {:?}", parts.iter().map(|part| &part.0).collect::<Vec<_>>());
    }
    for (name, expected) in &case.parts {
        let (_, contents) =
            parts.iter().find(|part| part.0 == *name).with_context(|| format!("there is no {name} part"))?;
        compare(expected, contents).with_context(|| format!("in {name}"))?;
    }
    Ok(())
}

/// What the executor does with each request.
pub fn execute(path: &Path, files: &[PathBuf]) -> Result<()> {
    let case = Case::read(path, Kind::Execution)?;
    let modules = convert::modules(&case, files)?;
    let results = gpu::run(&case, &modules)?;
    let mut faults = Vec::new();
    for (register, expected) in &case.expected {
        let of_register = case.resources.iter().zip(&results).filter(|(resource, _)| resource.register == *register);
        let actual: Vec<u32> = of_register.flat_map(|(_, words)| words.iter().copied()).collect();
        faults.extend(compare(expected, &actual).err().map(|fault| format!("{register}: {fault}")));
    }
    for (register, file) in &case.pictures {
        let drawn = case.resources.iter().zip(&results).find(|(resource, _)| resource.register == *register);
        let (resource, texels) = drawn.context("the picture's texture is not declared")?;
        faults.extend(picture::compare(resource, texels, file).err().map(|fault| format!("{register}: {fault:#}")));
    }
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}
