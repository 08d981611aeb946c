//! Programs that state, in static assertions, what the checker must make of them.

use hlslc_interface::{Profile, Target};
use hlslc_preprocess::{File, Includer};
use hlslc_sema::{LanguageVersion, Options};
use hlslc_source::{Diagnostics, Interner, Severity, SourceMap};

const ASSERTIONS: &str = r#"
    #define HOLDS(...) _Static_assert((__VA_ARGS__), #__VA_ARGS__)
    #define NEAR(value, wanted) HOLDS((value) - (wanted) < 1e-5 && (wanted) - (value) < 1e-5)
    #define SAME(...) _Static_assert(std::is_same<__VA_ARGS__>::value, #__VA_ARGS__)
    #define DIFFERENT(...) _Static_assert(!std::is_same<__VA_ARGS__>::value, #__VA_ARGS__)
    #define TYPE(value, ...) SAME(__decltype(value), __VA_ARGS__)
"#;

struct NoFiles;

impl Includer for NoFiles {
    fn find(&mut self, _: &[String]) -> Result<Option<File>, String> {
        Ok(None)
    }
}

/// The only way from these tests to the front end.
fn errors(source: &str, options: &Options) -> Vec<String> {
    let (mut names, mut map, mut diagnostics) = (Interner::default(), SourceMap::default(), Diagnostics::default());
    let file = File { path: "test.hlsl".into(), text: format!("{ASSERTIONS}{source}").into() };
    let source =
        hlslc_preprocess::preprocess(file, &Default::default(), &mut NoFiles, &mut map, &mut names, &mut diagnostics);
    let ast = hlslc_sema::parse(&source.tokens, &mut names, options.version);
    let unit = hlslc_sema::check(&ast, &mut names, options);
    let errors =
        diagnostics.list().iter().chain(&unit.diagnostics).filter(|diagnostic| diagnostic.severity == Severity::Error);
    errors.map(|error| error.message.clone()).collect()
}

fn library(target: Target) -> Options {
    Options::new(target, Profile::parse("lib_6_8").unwrap())
}

#[track_caller]
fn holds(source: &str, options: Options) {
    assert_eq!(errors(source, &options), [""; 0]);
}

#[test]
fn each_kind_of_assertion_can_fail() {
    let source = "HOLDS(1 > 2); NEAR(1.0, 1.1); SAME(int, uint); DIFFERENT(int, int); TYPE(1u, int);";
    let errors = errors(source, &library(Target::Dxil));
    assert_eq!(errors.iter().filter(|error| error.starts_with("static assertion failed")).count(), 5, "{errors:?}");
}

#[test]
fn constants() {
    holds(include_str!("programs/constants.hlsl"), library(Target::Dxil));
}

#[test]
fn constant_intrinsics() {
    holds(include_str!("programs/constant-intrinsics.hlsl"), library(Target::Dxil));
}

#[test]
fn types_of_expressions() {
    holds(include_str!("programs/types.hlsl"), library(Target::Dxil));
}

#[test]
fn sixteen_bit_types() {
    holds(include_str!("programs/16-bit.hlsl"), Options { native_16bit_types: true, ..library(Target::Dxil) });
}

#[test]
fn literals_of_202x() {
    holds(include_str!("programs/202x.hlsl"), Options { version: LanguageVersion::V202x, ..library(Target::Dxil) });
}

#[test]
fn overloads() {
    holds(include_str!("programs/overloads.hlsl"), library(Target::Dxil));
}

#[test]
fn names() {
    holds(include_str!("programs/names.hlsl"), library(Target::Dxil));
}

#[test]
fn templates() {
    holds(include_str!("programs/templates.hlsl"), library(Target::Dxil));
}

#[test]
fn vulkan_types() {
    holds(include_str!("programs/vulkan.hlsl"), library(Target::Spirv));
}
