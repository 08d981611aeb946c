//! Tests whose expected text is in files under `tests/`, which `UPDATE_EXPECT=1` rewrites. See docs/testing.md.

mod diagnostics;
mod ir_text;
mod snapshots;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

/// Checks each HLSL file in a folder of `tests/`, and goes on after a failure so that all of them are shown.
fn for_each_shader(folder: &str, check: impl Fn(&Path, &str)) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests").join(folder);
    let mut paths: Vec<PathBuf> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "hlsl"));
    paths.sort();
    assert!(!paths.is_empty());
    paths.retain(|path| {
        let text = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
        catch_unwind(AssertUnwindSafe(|| check(path, &text))).is_err()
    });
    assert!(paths.is_empty(), "these failed: {paths:#?}");
}

/// The flags for each target that a line such as `// both: -T cs_6_0` asks for.
fn flags_by_target(line: &str) -> Option<Vec<Vec<&str>>> {
    let (targets, flags) = line.strip_prefix("// ")?.split_once(": ")?;
    let targets: &[&[&str]] = match targets {
        "dxil" => &[&[]],
        "spirv" => &[&["-spirv"]],
        "both" => &[&[], &["-spirv"]],
        _ => return None,
    };
    Some(targets.iter().map(|target| target.iter().copied().chain(flags.split_whitespace()).collect()).collect())
}

/// The flags for each target that a whole file asks for.
fn targets(text: &str) -> Vec<Vec<&str>> {
    let targets: Vec<_> = text.lines().filter_map(flags_by_target).flatten().collect();
    assert!(!targets.is_empty(), "no line gives the flags");
    targets
}
