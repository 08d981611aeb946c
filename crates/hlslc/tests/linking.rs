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
fn the_assembler_signs_a_shader_whose_bindings_have_moved() {
    let source = "Texture2D One : register(t50); Texture2D Many[4] : register(t60);
        float4 main(uint at : AT) : SV_Target { return One[uint2(1, 2)] + Many[at][uint2(3, 4)]; }";
    for profile in ["-T ps_6_0", "-T ps_6_6"] {
        let listing = hlslc::disassemble(&compile(source, profile)).unwrap();
        let moves = [("i32 50", "i32 70"), ("i32 60", "i32 80"), ("i32 63", "i32 83"), (", 60\n", ", 80\n")];
        let assembled = assemble(&moves.iter().fold(listing, |text, (old, new)| text.replace(old, new))).unwrap();
        let moved = compile(&source.replace("t50", "t70").replace("t60", "t80"), profile);
        let code = |bytes| {
            hlslc::disassemble(bytes)
                .unwrap()
                .split_once("define void")
                .unwrap()
                .1
                .split("\n}")
                .next()
                .unwrap()
                .to_owned()
        };
        assert_eq!(code(&assembled), code(&moved));
        assert!(hlslc_container::Container::is_signed(&assembled));
    }
}

#[test]
fn the_assembler_signs_nothing_that_it_has_not_checked() {
    let source = "Texture2D A : register(t5), B : register(t7); float4 main() : SV_Target { return A[uint2(1, 2)] + B[uint2(1, 2)]; }";
    let listing = hlslc::disassemble(&compile(source, "-T ps_6_0")).unwrap();
    assert!(!hlslc_container::Container::is_signed(&assemble(&listing.replace("fadd", "fmul")).unwrap()));
    assert_refused(assemble(&listing.replace("i32 7,", "i32 5,")), "overlaps");
    assert_refused(assemble(&listing[..listing.len() / 2]), "a.ll");
}
