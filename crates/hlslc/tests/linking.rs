//! What the linker and the assembler refuse, and what they name. `tests/execution/linking` checks values.

use hlslc::{Compiler, Error, ErrorKind, Library, Options};

const SHADER: &str = r#"float4 tint(); [shader("pixel")] float4 main() : SV_Target { return tint(); }"#;
const RED: &str = "export float4 tint() { return float4(1, 0, 0, 1); }";
const TARGETS: [&str; 2] = ["", "-spirv -fspv-target-env=universal1.5"];

fn options(flags: &str) -> Options {
    Options::from_args(flags.split_whitespace()).unwrap()
}

fn compile(source: &str, flags: &str) -> Vec<u8> {
    Compiler::new().compile("a.hlsl", source, &options(flags)).unwrap().bytes
}

fn link(sources: &[&str], target: &str, flags: &str) -> Result<String, Error> {
    let library = |source: &&str| Library::new("a.lib", &compile(source, &format!("-T lib_6_3 {target}"))).unwrap();
    let libraries = Vec::from_iter(sources.iter().map(library));
    hlslc::disassemble(&hlslc::link(&Vec::from_iter(&libraries), &options(flags))?.bytes)
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(outcome: Result<T, Error>, words: &str) {
    let error = outcome.unwrap_err();
    assert!(error.kind() == ErrorKind::Source && error.to_string().contains(words), "{error}");
}

#[test]
fn what_is_missing_or_defined_twice_is_named() {
    for target in TARGETS {
        assert_refused(link(&[SHADER], target, "-T ps_6_0"), "tint");
        assert_refused(link(&[SHADER, RED, RED], target, "-T ps_6_0"), "tint");
        assert_refused(link(&[SHADER, RED], target, "-T ps_6_0 -E absent"), "absent");
        assert_refused(link(&[SHADER, RED], target, "-T vs_6_0"), "main");
    }
}

#[test]
fn exports_are_renamed() {
    for target in TARGETS {
        let listing = link(&[SHADER, RED], target, "-T lib_6_3 -exports painter=main").unwrap();
        assert!(listing.contains("\"painter\"") && !listing.contains("!\"main\""), "{listing}");
    }
}

#[test]
fn a_truncated_or_foreign_library_is_refused() {
    for target in TARGETS {
        let whole = compile(RED, &format!("-T lib_6_3 {target}"));
        assert_refused(Library::new("cut.lib", &whole[..whole.len() - 10]), "cut.lib");
    }
    assert_refused(Library::new("notes.txt", b"not a library"), "notes.txt");
    assert_refused(Library::new("pixel.dxil", &compile("void main() {}", "-T ps_6_0")), "pixel.dxil");
}

#[test]
fn the_targets_do_not_mix() {
    let [dxil, spirv] =
        TARGETS.map(|target| Library::new(target, &compile(RED, &format!("-T lib_6_3 {target}"))).unwrap());
    for libraries in [[&dxil, &spirv], [&spirv, &dxil]] {
        assert_refused(hlslc::link(&libraries, &options("-T lib_6_3")), "SPIR-V");
    }
}

fn assemble(text: &str) -> Result<Vec<u8>, Error> {
    hlslc::driver::on_worker(|| hlslc::driver::assemble("a.ll", text.as_bytes())).unwrap()
}

#[test]
fn a_binding_moves_in_the_assembly() {
    let source = "Texture2D Image : register(t5); float4 main() : SV_Target { return Image[uint2(1, 2)]; }";
    let [old, new] = [source, &source.replace("t5", "t9")].map(|source| compile(source, "-T ps_6_0"));
    let listing = hlslc::disassemble(&old).unwrap();
    let moved =
        listing.replace("i32 0, i32 5, i32 1", "i32 0, i32 9, i32 1").replace("i32 0, i32 5, i1", "i32 0, i32 9, i1");
    let assembled = assemble(&moved).unwrap();
    // The listing has no names, so a resource is named by its class and its position.
    assert_eq!(hlslc::reflect(&assembled).unwrap(), hlslc::reflect(&new).unwrap().replace("Image", "t0"));
    assert_refused(assemble(&listing[..listing.len() / 2]), "a.ll");
}
