//! `--compare`: runs anyone's compute shaders, as two compilers build them, on the same seeded resources.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value as Json;

use crate::case::{Case, Kind};
use crate::resource::FIRST_BINDINGS;
use crate::value::words;
use crate::{convert, gpu, process};

const BUFFER_WORDS: usize = 4096;
const SIDE: usize = 16;

/// The positions of the words that differ by more than rounding would explain, if they are floats.
pub fn differences(ours: &[u32], theirs: &[u32]) -> impl Iterator<Item = usize> {
    let agree = |a: u32, b: u32| {
        let (x, y) = (f32::from_bits(a), f32::from_bits(b));
        let are_floats = !x.is_subnormal() && !y.is_subnormal();
        a == b || are_floats && (x.is_nan() && y.is_nan() || (x - y).abs() <= 1e-3 * x.abs().max(1.0))
    };
    ours.iter().zip(theirs).enumerate().filter(move |(_, (a, b))| !agree(**a, **b)).map(|(index, _)| index)
}

/// Writes a test's header for a shader's resources. Integers are small, since they are often sizes and indices.
struct Seeder(u32);

impl Seeder {
    fn word(&mut self, is_float: bool) -> String {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        if is_float { format!("{:?}", ((self.0 >> 24) + 1) as f32 / 256.0) } else { ((self.0 >> 28) + 1).to_string() }
    }

    fn words(&mut self, count: usize, floats: &[bool]) -> String {
        floats.iter().cycle().take(count).map(|&is_float| self.word(is_float) + " ").collect()
    }

    fn resource(&mut self, resource: &Json) -> Result<String> {
        let texel = resource["texel"].as_str().unwrap_or("");
        let is_float = texel.contains("float") || texel.contains("half");
        let (channels, count) = if texel.ends_with(['2', '3', '4']) { ("rgba", 4) } else { ("r", 1) };
        let format = format!(
            "{channels}32{}",
            if is_float {
                'f'
            } else if texel.contains("uint") {
                'u'
            } else {
                'i'
            }
        );
        let mut floats = vec![false; (resource["size"].as_u64().unwrap_or(4) as usize).div_ceil(4).max(1)];
        mark_floats(&resource["layout"], 0, &mut floats);
        let mut texture = |kind, size: &str, texels: usize| {
            format!("{kind} {format} {size} {}", self.words(texels * count, &[is_float]))
        };
        Ok(match (resource["kind"].as_str(), resource["dimension"].as_str()) {
            (Some("sampler"), _) => "linear".into(),
            (Some("texture"), Some("2D")) => texture("texture", &format!("{SIDE}x{SIDE}"), SIDE * SIDE),
            (Some("texture"), Some("2DArray")) => {
                texture("layers", &format!("{SIDE}x{SIDE}x{SIDE}"), SIDE * SIDE * SIDE)
            }
            (Some("texture"), Some("3D")) => texture("texture", &format!("{SIDE}x{SIDE}x{SIDE}"), SIDE * SIDE * SIDE),
            (Some("texture"), Some("Cube")) => texture("cube", &SIDE.to_string(), 6 * SIDE * SIDE),
            (Some("typedBuffer"), _) => texture("typed", "", BUFFER_WORDS),
            (Some("constantBuffer"), _) => self.words(floats.len().next_multiple_of(4), &floats),
            (Some("structuredBuffer" | "byteAddressBuffer"), _) => {
                self.words(BUFFER_WORDS.next_multiple_of(floats.len()), &floats)
            }
            _ => bail!("a kind of resource that is not seeded"),
        })
    }

    fn header(&mut self, reflection: &Json) -> Result<String> {
        let entry = reflection["entryPoints"][0]["name"].as_str().context("no entry point")?;
        let mut header = format!("// shaders: cs={entry}\n// dispatch: 2\n// out r0: _\n");
        for resource in reflection["resources"].as_array().context("no resources")? {
            let (class, number) =
                (resource["registerClass"].as_str().unwrap_or(""), resource["binding"].as_u64().unwrap_or(0));
            ensure!(resource["space"] == 0 && number < 16 && resource["count"] != 0, "a register that is not bound");
            for _ in 0..resource["count"].as_u64().unwrap_or(1) {
                header += &format!("// {class}{number}: {}\n", self.resource(resource)?);
            }
            ensure!(resource["hasCounter"].is_null(), "a counter");
        }
        ensure!(header.contains("\n// u"), "no output");
        Ok(header)
    }
}

fn mark_floats(ty: &Json, offset: usize, floats: &mut [bool]) {
    let number = |value: &Json| value.as_u64().unwrap_or(0) as usize;
    let Some(members) = ty["members"].as_array() else {
        let is_float = ty["name"].as_str().is_some_and(|name| name.contains("float"));
        return floats.iter_mut().skip(offset / 4).take(number(&ty["size"]) / 4).for_each(|word| *word = is_float);
    };
    for element in 0..ty["dimensions"].as_array().into_iter().flatten().map(number).product() {
        let start = offset + element * number(&ty["arrayStride"]);
        members.iter().for_each(|member| mark_floats(&member["type"], start + number(&member["offset"]), floats));
    }
}

/// Runs one shader and saves all that its resources hold.
pub fn record(case: &Path, shader: &Path, results: &Path) -> Result<()> {
    let case = Case::read(case, Kind::Execution)?;
    let held = gpu::run(&case, &convert::modules(&case, &[shader])?)?.concat();
    Ok(fs::write(results, Vec::from_iter(held.into_iter().flat_map(u32::to_le_bytes)))?)
}

/// An error is a reason to leave the job out. Otherwise, how the builds disagree, if they do.
fn compare_job(peer: &str, folder: &Path, row: &str) -> Result<Option<String>> {
    let (scratch, ours) = (tempfile::tempdir()?, process::compiler()?);
    let [case, shader, json, results] =
        ["case.hlsl", "shader", "json", "results"].map(|name| scratch.path().join(name));
    let compile = |compiler: &str, arguments: &[&str]| {
        process::succeed(Command::new(compiler).args(arguments).arg("-Fo").arg(&shader).current_dir(folder))
    };
    let mut arguments: Vec<&str> = row.split_whitespace().collect();
    ensure!(!row.contains("-shift"), "its own binding shifts");
    // Both targets' resources are placed by their registers, which only DXIL records.
    let for_dxil =
        arguments.iter().copied().filter(|word| !["-spirv", "-fspv", "-fvk"].iter().any(|flag| word.starts_with(flag)));
    compile(&ours, &Vec::from_iter(for_dxil.chain(["--reflect", &json.to_string_lossy()]))).ok().context("no DXIL")?;
    fs::write(&case, Seeder(1).header(&serde_json::from_slice(&fs::read(&json)?)?)?)?;
    let shifts = FIRST_BINDINGS[..4]
        .iter()
        .flat_map(|(class, first)| [format!("-fvk-{class}-shift"), first.to_string(), "0".into()]);
    let shifts: Vec<String> =
        shifts.chain(["-fvk-auto-shift-bindings".into(), "-fspv-use-unknown-image-format".into()]).collect();
    if arguments.contains(&"-spirv") {
        arguments.extend(shifts.iter().map(String::as_str));
    }
    let run = || -> Result<Vec<u32>> {
        // Seeded inputs often send several groups to the same texels, and on one thread they at least come in order.
        process::succeed(process::harness("--record")?.args([&case, &shader, &results]).env("LP_NUM_THREADS", "0"))?;
        Ok(words(&fs::read(&results)?))
    };
    compile(peer, &arguments).ok().context("the peer refuses it")?;
    let expected = run().ok().context("the peer's build does not run")?;
    let actual = match compile(&ours, &arguments).and_then(|_| run()) {
        Ok(actual) => actual,
        Err(error) => return Ok(Some(format!("{error:#}"))),
    };
    let wrong: Vec<usize> = differences(&actual, &expected).collect();
    let Some(&first) = wrong.first() else { return Ok(None) };
    compile(peer, &arguments)?;
    for _ in 0..3 {
        ensure!(run()? == expected, "the peer's build does not repeat its results");
    }
    let show = |word: u32| format!("{word:#x} ({:e})", f32::from_bits(word));
    Ok(Some(format!(
        "{} words differ; word {first} is {}, not {}",
        wrong.len(),
        show(actual[first]),
        show(expected[first])
    )))
}

/// Each file has one command line a row, with paths from the file's own folder.
pub fn compare(peer: &str, files: &[String]) -> Result<ExitCode> {
    let mut counts = BTreeMap::<String, u32>::new();
    for file in files {
        let file = Path::new(file).canonicalize()?;
        for row in fs::read_to_string(&file)?.lines().filter(|row| row.contains("cs_6_")) {
            let outcome = match compare_job(peer, file.parent().context("no folder")?, row) {
                Ok(None) => "agree".into(),
                Ok(Some(difference)) => {
                    println!("{row}\n    {difference}");
                    "disagree".into()
                }
                Err(reason) => format!("left out: {reason}"),
            };
            *counts.entry(outcome).or_default() += 1;
        }
    }
    counts.iter().for_each(|(outcome, count)| println!("{count:6} {outcome}"));
    Ok(if counts.contains_key("disagree") { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
