//! Every row of the intrinsic and method tables must be called in a shader test.

use super::{Intrinsic, Method};
use std::collections::HashSet;
use std::path::Path;

/// Rows that the test device cannot run, which are compiled or refused instead. A method's name starts with a dot.
const NOT_EXECUTED: &[&str] = &[
    // Neither target has it.
    "abort",
    // They give nothing that a test can predict.
    "printf",
    "vk::ReadClock",
    // Vulkan, which runs both targets' shaders, compares only the first channel.
    ".GatherCmpGreen",
    ".GatherCmpBlue",
    ".GatherCmpAlpha",
    // The harness has no multisampled or sparse images, subpasses or barycentrics.
    "CheckAccessFullyMapped",
    "GetAttributeAtVertex",
    "GetRenderTargetSampleCount",
    "GetRenderTargetSamplePosition",
    ".GetSamplePosition",
    ".SubpassLoad",
    // It has no sampler feedback.
    ".WriteSamplerFeedback",
    ".WriteSamplerFeedbackBias",
    ".WriteSamplerFeedbackGrad",
    ".WriteSamplerFeedbackLevel",
];

/// Adds what the shaders under `path` call: each name before a `(` or a `<`, with the dot before it.
fn add_calls(path: &Path, calls: &mut HashSet<String>) {
    if path.is_dir() {
        return path.read_dir().unwrap().for_each(|entry| add_calls(&entry.unwrap().path(), calls));
    }
    if path.extension().is_none_or(|extension| extension != "hlsl") {
        return;
    }
    for line in std::fs::read_to_string(path).unwrap().lines() {
        let code = line.split("//").next().unwrap_or_default();
        for (end, _) in code.match_indices(['(', '<']) {
            let before = code[..end].trim_end_matches(|letter: char| letter.is_alphanumeric() || "_:".contains(letter));
            calls.insert(code[before.strip_suffix('.').unwrap_or(before).len()..end].to_owned());
        }
    }
}

fn calls_in(folders: &[&str]) -> HashSet<String> {
    let (tests, mut calls) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests"), HashSet::new());
    folders.iter().for_each(|folder| add_calls(&tests.join(folder), &mut calls));
    calls
}

/// A range of the intrinsics, and the methods from one on.
fn rows_from(first: Intrinsic, last: Intrinsic, method: Method) -> impl Iterator<Item = String> {
    let intrinsics = Intrinsic::ALL[first as usize..=last as usize].iter().map(|intrinsic| intrinsic.name().to_owned());
    intrinsics.chain(Method::ALL[method as usize..].iter().map(|method| format!(".{}", method.name())))
}

#[test]
fn every_row_is_tested() {
    let (executed, compiled) = (calls_in(&["execution"]), calls_in(&["output", "errors"]));
    let intrinsics = Intrinsic::ALL.iter().map(|intrinsic| intrinsic.name().to_owned());
    let rows = intrinsics.chain(Method::ALL.iter().map(|method| format!(".{}", method.name())));
    // No driver here has hit objects or work graphs.
    let newest: Vec<_> =
        rows_from(Intrinsic::GetRemainingRecursionLevels, Intrinsic::TraceToHit, Method::IsHit).collect();
    let is_tested = |row: &String| {
        if NOT_EXECUTED.contains(&row.as_str()) || newest.contains(row) { &compiled } else { &executed }.contains(row)
    };
    let untested: Vec<String> = rows.filter(|row| !is_tested(row)).collect();
    assert!(untested.is_empty(), "no shader test calls {untested:?}");
}
