//! Each paragraph of a file in `tests/diagnostics` is a program, with its errors and warnings at the ends of its lines.

use std::fmt::Write;

use expect_test::{expect, expect_file};
use hlslc::{Compiler, ErrorKind, Options};

use crate::{flags_by_target, for_each_shader};

const NAME: &str = "case.hlsl";

fn without_markers(line: &str) -> &str {
    [" // error: ", " // warning: ", " // note: "].iter().fold(line, |line, marker| line.split(marker).next().unwrap())
}

/// The program, with what the compiler says of each line after it. An error with no line goes on the first.
fn marked(code: &[&str], flags: &[&str]) -> String {
    let source = code.join("\n") + "\n";
    let messages = match Compiler::new().compile(NAME, &source, &Options::from_args(flags).unwrap()) {
        Ok(output) => output.messages,
        Err(error) if error.kind() == ErrorKind::Source => error.to_string(),
        Err(error) => panic!("{error}\n{source}"),
    };
    let mut lines: Vec<String> = code.iter().map(|&line| line.to_owned()).collect();
    for message in messages.lines() {
        let (number, said) = match message.strip_prefix(NAME).and_then(|rest| rest.split_once(": ")) {
            Some((position, said)) => (position.split(':').nth(1).unwrap().parse().unwrap(), said),
            None => (1, message),
        };
        let is_placed_note = said.starts_with("note: ") && said != message;
        if said.starts_with("error: ") || said.starts_with("warning: ") || is_placed_note {
            write!(lines[code.len().min(number) - 1], " // {said}").unwrap();
        }
    }
    lines.join("\n")
}

#[test]
fn each_program_gets_its_diagnostics() {
    for_each_shader("diagnostics", |path, text| {
        let mut targets = Vec::new();
        let mut paragraphs = Vec::new();
        for paragraph in text.trim_end().split("\n\n") {
            let code: Vec<&str> = paragraph.lines().map(without_markers).collect();
            targets = code.iter().find_map(|line| flags_by_target(line)).unwrap_or(targets);
            if code.iter().all(|line| line.starts_with("//")) {
                paragraphs.push(paragraph.to_owned());
                continue;
            }
            let mut results: Vec<String> = targets.iter().map(|flags| marked(&code, flags)).collect();
            results.dedup();
            assert!(results.len() == 1, "the flags must give one result, not:\n{}", results.join("\n\n"));
            paragraphs.append(&mut results);
        }
        expect_file![path].assert_eq(&(paragraphs.join("\n\n") + "\n"));
    });
}

fn refusal(source: &str, flags: &str) -> String {
    let options = Options::from_args(flags.split(' ')).unwrap();
    Compiler::new().compile(NAME, source, &options).expect_err(source).to_string()
}

#[test]
fn the_candidates_of_a_built_in_function_are_listed() {
    let source = "void f(TextureCube t, float a) { t.SampleCmp(); fma(); sincos(); transpose(); TraceRay(); }";
    let messages = refusal(source, "-T lib_6_6");
    let notes: String =
        messages.lines().filter_map(|line| Some(format!("{}\n", line.strip_prefix("note: ")?))).collect();
    expect![[r#"
        a candidate takes (SamplerComparisonState, float vector Coordinate, float Compare, [int vector Offset], [float Clamp], [out uint Status])
        a candidate takes (T of any shape, T of any shape, T of any shape), where T is one of double
        a candidate takes (T of any shape, out T of any shape, out T of any shape)
        a candidate takes (T matrix)
        a candidate takes (RaytracingAccelerationStructure, uint, uint, uint, uint, uint, RayDesc, inout struct)
    "#]].assert_eq(&notes);
}

/// These programs, or their notes, are too long to write out.
#[test]
fn deep_nesting_is_refused() {
    let lines = |count: usize, line: fn(usize) -> String| (0..count).map(line).collect::<String>();
    let nested = |open: &str, inner: &str, close: &str, depth| open.repeat(depth) + inner + &close.repeat(depth);
    let cases = [
        (format!("#if {}\n#endif", nested("(", "1", ")", 2000)), "this expression is nested more than"),
        (format!("#define A({}last)", lines(70_000, |n| format!("p{n},"))), "a macro can have at most"),
        (
            "#define I(x) x\n".to_owned() + &lines(3000, |n| format!("#define A{n} I(A{})\n", n + 1)) + "A0",
            "macro calls are nested more than",
        ),
        (
            "template <int N> struct S { static const int a = S<N + 1>::a; }; static int b = S<0>::a;".into(),
            "expressions and templates are nested too deeply",
        ),
        (format!("static int a = {};", nested("(", "1", ")", 5000)), "nesting is too deep"),
        (format!("static int a{};", "[1]".repeat(300)), "arrays and structs are nested too deeply"),
        (
            "struct S0 {};".to_owned() + &lines(300, |n| format!("struct S{} {{ S{n} a; }};", n + 1)),
            "arrays and structs are nested too deeply",
        ),
        (
            "struct S0 {};".to_owned() + &lines(30, |n| format!("struct S{} {{ S{n} a, b; }};", n + 1)),
            "the struct is too large",
        ),
        (
            "template <int N> int f() { return f<N + 1>(); } int g() { return f<0>(); }".into(),
            "instantiated too deeply",
        ),
        (lines(2000, |_| "#error again\n".into()), "too many"),
    ];
    for (source, message) in cases {
        let messages = refusal(&source, "-T lib_6_6");
        assert!(messages.contains(message), "{message}: {messages:.300}");
    }
}
