//! The built library, used through its binary interface alone.

mod cpp;
mod hassle;
#[allow(unsafe_code)]
#[macro_use]
mod raw;
#[allow(unsafe_code)]
mod engines;
#[allow(unsafe_code)]
mod threads;

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

const SHADER: &str = r#"
    #include "common/scale.h"
    struct Light { float3 direction; float2x3 shape; };
    cbuffer Frame : register(b1) { float time; Light light; };
    RWStructuredBuffer<float> Out : register(u3, space2);
    [shader("compute")] [RootSignature("CBV(b1), UAV(u3, space = 2)")] [numthreads(8, 4, 2)]
    void main() { Out[0] = light.direction.x * SCALE * FACTOR; }
"#;
const HEADER: &str = "#define SCALE 2";

/// Cargo does not build a `cdylib` for its tests. `HLSLC_TEST_LIBRARY` names one that is built already.
fn library() -> PathBuf {
    static BUILT: OnceLock<PathBuf> = OnceLock::new();
    let build = || {
        let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
        let status =
            Command::new(env!("CARGO")).args(["build", "--quiet", "--lib", "--target-dir"]).arg(target).status();
        assert!(status.unwrap().success());
        target.join("debug").join(format!("{DLL_PREFIX}dxcompiler{DLL_SUFFIX}"))
    };
    std::env::var_os("HLSLC_TEST_LIBRARY").map_or_else(|| BUILT.get_or_init(build).clone(), PathBuf::from)
}

/// What the Rust library makes of the shader.
fn expected(flags: &[&str]) -> Vec<u8> {
    let source = SHADER.replace("#include \"common/scale.h\"", HEADER);
    hlslc::Compiler::new().compile("a.hlsl", source, &hlslc::Options::from_args(flags).unwrap()).unwrap().bytes
}
