//! Each shader in `tests/snapshots` has its disassembly for each target beside it, after a line that pins every byte.

use std::fs;
use std::path::Path;
use std::process::Command;

use expect_test::expect_file;
use hlslc::{Compiler, Options};

use crate::{for_each_shader, targets};

/// FNV-1a, which unlike the standard library's hash never changes.
fn fingerprint(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}

/// A snapshot stands in for the validator where that is missing, so none is recorded without it.
fn validate(bytes: &[u8], flags: &[&str]) {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("snapshot");
    fs::write(&path, bytes).unwrap();
    let mut command = Command::new(if flags.contains(&"-spirv") { "spirv-val" } else { "dxv" });
    if flags.contains(&"-spirv") {
        let environment = flags.iter().find_map(|flag| flag.strip_prefix("-fspv-target-env=")).unwrap_or("vulkan1.0");
        command.args(["--relax-block-layout", "--target-env", &environment.replace("universal", "spv")]);
    }
    let output = command.arg(&path).output().expect("recording a snapshot needs dxv and spirv-val on PATH");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
}

#[test]
fn each_shader_compiles_to_its_snapshots() {
    for_each_shader("snapshots", |path, text| {
        for flags in targets(text) {
            let name = path.file_name().unwrap().to_str().unwrap();
            let bytes = Compiler::new().compile(name, text, &Options::from_args(&flags).unwrap()).unwrap().bytes;
            let listing = format!(
                "; {} bytes, {:016x}\n{}",
                bytes.len(),
                fingerprint(&bytes),
                hlslc::disassemble(&bytes).unwrap()
            );
            let snapshot = path.with_extension(if flags.contains(&"-spirv") { "spvasm" } else { "ll" });
            if std::env::var_os("UPDATE_EXPECT").is_some()
                && fs::read_to_string(&snapshot).ok().as_ref() != Some(&listing)
            {
                validate(&bytes, &flags);
            }
            expect_file![snapshot].assert_eq(&listing);
        }
    });
}
