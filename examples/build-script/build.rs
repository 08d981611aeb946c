//! Compiles a shader, and again whenever it or a file that it includes changes.

use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let options = hlslc::Options::from_args(["-T", "ps_6_0", "-spirv"])?;
    let output = hlslc::Compiler::new().compile_file("shaders/glow.hlsl", &options)?;
    for path in &output.dependencies {
        println!("cargo::rerun-if-changed={path}");
    }
    for line in output.messages.lines() {
        println!("cargo::warning={line}");
    }
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("glow.spv"), output.bytes)?)
}
