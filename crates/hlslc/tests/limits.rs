//! Sources that would grow without bound get an error at their own line.

use hlslc::{Compiler, ErrorKind, Options};

fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

#[track_caller]
fn assert_refused(declarations: &str, statements: &str, message: &str) {
    let source =
        format!("RWStructuredBuffer<float> Out;\n{declarations}\n[numthreads(1, 1, 1)] void main() {{ {statements} }}");
    for target in ["", "-spirv"] {
        let options = Options::from_args(["-Tcs_6_0", target]).unwrap();
        let error = Compiler::new().compile("a.hlsl", &source, &options).map(drop).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Source, "{error}");
        assert!(error.to_string().starts_with("a.hlsl:") && error.to_string().contains(message), "{error}");
    }
}

#[test]
fn macros_that_double() {
    let macros = each(40, |i| format!("#define M{} M{i} M{i}\n", i + 1));
    assert_refused(&format!("#define M0 ;\n{macros}"), "M40", "tokens");
}

#[test]
fn templates_that_never_end() {
    assert_refused(
        "template <int N> struct Count { static const int value = Count<N + 1>::value; };",
        "Out[0] = Count<0>::value;",
        "deep",
    );
}

#[test]
fn calls_that_double() {
    let functions = each(40, |i| format!("void f{}() {{ f{i}(); f{i}(); }}\n", i + 1));
    assert_refused(&format!("void f0() {{ Out[0] += 1; }}\n{functions}"), "f40();", "too large");
}

#[test]
fn loops_that_must_unroll_too_far() {
    let source = "RWBuffer<int> Out; [numthreads(1, 1, 1)] void main() { [unroll] for (int i = 0; i < 2000000000; ++i) Out[i] = i; }";
    let compile =
        |target| Compiler::new().compile("a.hlsl", source, &Options::from_args(["-Tcs_6_0", target]).unwrap());
    assert!(compile("").unwrap_err().to_string().contains("too large"));
    // SPIR-V can leave the loop to the driver.
    assert!(compile("-spirv").is_ok());
}

#[test]
fn arrays_that_fit_nowhere() {
    assert_refused("", "float huge[2000000000] = (float[2000000000])Out[0]; Out[1] = huge[Out[2]];", "too large");
}

#[test]
fn structs_that_double() {
    let structs = each(40, |i| format!("struct S{} {{ S{i} a, b; }};\n", i + 1));
    assert_refused(
        &format!("struct S0 {{ float x; }};\n{structs}"),
        "S40 s = (S40)Out[0]; Out[1] = (float)s;",
        "too large",
    );
}

#[test]
fn a_long_chain_whose_other_calls_never_run_is_not_too_large() {
    // Copying the rest of the chain into each link would pass the limit on all inlining together.
    const LINKS: usize = 2000;
    let link = |i| format!("float f{}(float x) {{ return Slow ? f{i}(x + 1) : f{i}(x) * x + Out[{i}]; }}\n", i + 1);
    let source = format!(
        "RWStructuredBuffer<float> Out; static const bool Slow = false; float f0(float x) {{ return x; }}\n{}\
        [numthreads(1, 1, 1)] void main() {{ Out[0] = f{LINKS}(Out[1]); }}",
        each(LINKS, link)
    );
    let options = Options::from_args(["-Tcs_6_0", "-spirv"]).unwrap();
    assert_eq!(Compiler::new().compile("a.hlsl", &source, &options).map(drop).map_err(|it| it.to_string()), Ok(()));
}

#[test]
fn a_node_with_too_many_outputs_is_refused() {
    let outputs = Vec::from_iter((0..=1 << 16).map(|number| format!("EmptyNodeOutput o{number}"))).join(",\n");
    let source = format!("[Shader(\"node\")] [NodeLaunch(\"thread\")] void main({outputs}) {{}}");
    let options = Options::from_args(["-T", "lib_6_8"]).unwrap();
    let error = Compiler::new().compile("a.hlsl", source, &options).unwrap_err().to_string();
    assert!(error.starts_with("a.hlsl:65537:17: error: a node can have at most 65536 parameters"), "{error}");
}
