//! The preprocessor, from text to the tokens' spellings.

use hlslc_preprocess::{File, Includer, Memory, Options, Preprocessed, TokenKind, preprocess, preprocess_with, print};
use hlslc_source::{Diagnostics, Interner, Severity, SourceMap};

struct Files<'a>(&'a [(&'a str, &'a str)]);

impl Includer for Files<'_> {
    fn find(&mut self, paths: &[String]) -> Result<Option<File>, String> {
        let found = paths.iter().find_map(|path| self.0.iter().find(|file| file.0 == path));
        Ok(found.map(|&(path, text)| File { path: path.into(), text: text.into() }))
    }
}

struct Run {
    output: Preprocessed,
    map: SourceMap,
    names: Interner,
    diagnostics: Diagnostics,
}

impl Run {
    fn new(text: &str, files: &[(&str, &str)], options: &Options) -> Run {
        Run::of(File { path: "main.hlsl".into(), text: text.into() }, files, options)
    }

    fn of(main: File, files: &[(&str, &str)], options: &Options) -> Run {
        let (mut map, mut names, mut diagnostics) = Default::default();
        let output = preprocess(main, options, &mut Files(files), &mut map, &mut names, &mut diagnostics);
        Run { output, map, names, diagnostics }
    }

    #[track_caller]
    fn spellings(&self) -> String {
        assert_eq!(self.diagnostics.list(), []);
        let spellings: Vec<_> = self.output.tokens.iter().map(|token| token.spelling(&self.names)).collect();
        spellings.join(" ").trim().to_owned()
    }
}

#[track_caller]
fn check(text: &str, expected: &str) {
    assert_eq!(Run::new(text, &[], &Options::default()).spellings(), expected);
    assert_eq!(Run::new(&text.replace('\n', "\r\n"), &[], &Options::default()).spellings(), expected);
}

#[track_caller]
fn check_error(text: &str, line: u32, message: &str) {
    let run = Run::new(text, &[("self.h", "#include \"self.h\"")], &Options::default());
    let error = run.diagnostics.list().iter().find(|found| found.severity == Severity::Error).expect("an error");
    assert!(error.message.contains(message), "{}", error.message);
    assert_eq!(run.map.locate(error.span).unwrap().line, line);
}

#[test]
fn lexes_numbers_swizzles_and_splices() {
    check("1.xxx 0.5f.xx 1..rr 1.#INF 1e+3 0xe+1 .5h", "1 . xxx 0.5f . xx 1. . rr 1.#INF 1e+3 0xe + 1 .5h");
    check("ab\\\ncd <\\\n<= \"a\\\nb\" x\\\n+ // c\\\nd\ne /*/ */ f", "abcd <<= \"ab\" x + e f");
    check("größe\u{feff} = 1", "größe = 1");
}

#[test]
fn half_of_a_two_byte_character_joins_no_lines() {
    // In Shift-JIS, the last two bytes before the backslash in the second text happen to be UTF-8.
    for text in [&b"\x95\x5c"[..], b"\x89\xc2\x94\x5c", b"\xa6\xa8\xa5\x5c "] {
        let text = String::from_utf8_lossy(text);
        check(&format!("a // {text}\nb\n#if 0 // {text}\n#else\n#pragma region {text}\nc\n#endif"), "a b c");
    }
    check("// \u{fffd} \\\nhidden\n#define A /* \u{fffd} */\\\nb\nA", "b");
}

#[test]
fn warns_of_doubtful_text() {
    for (text, name, line, tokens) in [
        ("a \\ \nb", "backslash-newline-escape", 1, 2),
        ("a\\\t\nb", "backslash-newline-escape", 1, 1),
        ("// a\\ \nb", "backslash-newline-escape", 1, 0),
        ("a /*\n/* */ /* /*/ b", "comment", 2, 2),
        ("a // é\\\nb", "comment", 1, 1),
        ("a\u{a0}b", "unicode-whitespace", 1, 2),
        ("a\n\0\0b", "null-character", 2, 2),
        ("#ifndef LIGHT_H\n#define LIHGT_H\n#endif", "header-guard", 1, 0),
        ("#define __LINE__ 1", "builtin-macro-redefined", 1, 0),
        ("#undef __FILE__", "builtin-macro-redefined", 1, 0),
        ("#define A don't", "invalid-pp-token", 1, 0),
        (
            "#pragma dxc diagnostic push\n#pragma dxc diagnostic pop\n#pragma dxc diagnostic pop",
            "unknown-pragmas",
            3,
            0,
        ),
        ("#pragma pop_macro(\"A\")", "ignored-pragmas", 1, 0),
        ("#pragma once", "", 1, 0),
        ("#define A=1", "", 1, 0),
        ("#line 010", "", 1, 0),
        ("#if -1 > 0u && (1 ? -1 : 0u) > 0\na\n#endif", "", 1, 1),
        ("#if 1 << 62 << 2 || (0 && 1 << 63)\na\n#endif", "", 1, 0),
    ] {
        // A file that is read often enough is lexed once for all.
        let (mut memory, mut names) = (Memory::default(), Interner::default());
        for _ in 0..6 {
            let (main, (mut map, mut diagnostics)) =
                (File { path: "main.hlsl".into(), text: text.into() }, Default::default());
            let output = preprocess_with(
                &mut memory,
                main,
                &Options::default(),
                &mut Files(&[]),
                &mut map,
                &mut names,
                &mut diagnostics,
            );
            let run = Run { output, map, names: Interner::default(), diagnostics };
            let [warning] = run.diagnostics.list() else { panic!("{text:?}: {:?}", run.diagnostics.list()) };
            assert!(
                matches!(warning.severity, Severity::Warning(found) | Severity::Advice(found) if found == name),
                "{text:?}"
            );
            assert_eq!(
                (run.map.locate(warning.span).unwrap().line, run.output.tokens.len() - 1),
                (line, tokens),
                "{text:?}"
            );
        }
    }
    check("#ifndef LIGHT_H\n#define OTHER\n#if 0\n/* /* */ \\ \n\u{a0}\n#endif\n#endif", "");
}

#[test]
fn knows_which_tokens_are_in_macro_calls() {
    let run = Run::new("#define F(x) x b\n#define G F\nno F(F(a)) no G(a) no", &[], &Options::default());
    for token in &run.output.tokens {
        assert_eq!(run.map.is_in_macro(token.span), matches!(token.spelling(&run.names), "a" | "b"));
    }
}

#[test]
fn rescans_without_recursing() {
    check("#define a a b\n#define b a\na", "a a");
    check("#define f(x) x*g\n#define g(x) f(x)\nf(2)(9)", "2 * 9 * g");
    check("#define f(x) [x]\n#define name f\nname\n(1) f + f(f(2))", "[ 1 ] f + [ [ 2 ] ]");
    check("#define same(x) x\n#define r same(r)\nsame(r)", "r");
    check("#define f(x) x\nf(\n#if 0\n1\n#else\n2\n#endif\n)", "2");
    check("#define f() 1\n#define g(x) <x>\nf() g() g((a,b))", "1 < > < ( a , b ) >");
}

#[test]
fn pastes_and_stringifies() {
    check("#define c(a,b,d) a##b##d\nc(1,2,3) c(,x,) c(,,) c(+,,=) c(p q,,r s)", "123 x += p qr s");
    check("#define s(x) #x\n#define t(x) s(x)\n#define N 4\ns( N  +\n\"\\n\" ) t(N)", r#""N + \"\\n\"" "4""#);
    check("#define N 4\n#define c(a,b) a##b\n#define float4 ok\nc(float,N) c(float,4)", "floatN ok");
    let legacy = Options { legacy_macro_expansion: true, ..Options::default() };
    assert_eq!(Run::new("#define N 4\n#define c(a,b) a##b\nc(float,N)", &[], &legacy).spellings(), "float4");
}

#[test]
fn takes_variable_arguments() {
    check(
        "#define f(a,...) g(a __VA_OPT__(,) __VA_ARGS__)\n#define E\nf(1) f(1,E) f(1,2,3)",
        "g ( 1 ) g ( 1 ) g ( 1 , 2 , 3 )",
    );
    check("#define f(a,rest...) g(a,##rest)\nf(1) f(1,2)", "g ( 1 ) g ( 1 , 2 )");
    check("#define f(a,...) a##__VA_OPT__(x y) #__VA_OPT__(a)\nf(p) f(p,1)", "p \"\" px y \"p\"");
}

#[test]
fn evaluates_conditions() {
    for truth in [
        "1 + 2 * 3 == 7 && -7 / 2 == -3",
        "-1 < 0 && (1 ? -1 : 0u) > 0",
        "!(0 && 1 / 0) && (1 || 1 % 0)",
        "defined A && defined(A) && !defined B && B == 0 && A(3) == 4",
        "true && 'a' == 97 && '\\n' == 10 && 010 == 8 && 0xFFull >> 4 == 15",
        "__HLSLC__ && defined(__has_include) && !__has_include(<absent.h>)",
    ] {
        check(&format!("#define A(x) x + 1\n#if {truth}\nyes\n#else\nno\n#endif"), "yes");
    }
}

#[test]
fn skips_inactive_text() {
    check(
        "#if 0\ndon't \"/*\" \\\n#endif\n/*\n#else\n*/\n#if 1\n#else\n#bad\n#endif\n /**/ # elif 1\na\n#elif 1/0\n#endif",
        "a",
    );
}

#[test]
fn knows_where_it_is() {
    check("#define L __LINE__\nL\n#line 50 \"b\"\nL __FILE__ __COUNTER__ __COUNTER__", "2 50 \"b\" 0 1");
}

#[test]
fn searches_for_includes_and_reads_guarded_files_once() {
    let files = [
        ("lib/a.h", "#pragma once\na\n#include \"b.h\""),
        ("lib/b.h", "// guard\n#ifndef B\n#define B\nb\n#endif\n"),
        ("inc/c.h", "#ifndef C\n#define C\n#endif\nc"),
    ];
    let text = "#include \"lib\\a.h\"\n#define H \"lib/a.h\"\n#include H\n#include \"lib/b.h\"\n#include <c.h>\n#include \"/c.h\"";
    let run = Run::new(text, &files, &Options { include_directories: vec!["inc".into()], ..Options::default() });
    assert_eq!(run.spellings(), "a b c c");
    assert_eq!(run.map.files().filter(|file| file.0 == "lib/b.h").count(), 1);
}

#[test]
fn gives_a_macro_as_a_string() {
    let options = Options { string_macro: Some("RS".into()), defines: vec!["S(x)=#x".into()], ..Options::default() };
    let run = Run::new("#define RS \"CBV(b\" S(2) \\\n \")\"", &[], &options);
    assert_eq!(run.output.string_macro.unwrap().0, "CBV(b2)");
}

#[test]
fn prints_text_that_means_the_same() {
    let run = Run::new("#define N -1\n  a = -N;\n\nb\n_Pragma(\"pack_matrix(row_major)\") c", &[], &Options::default());
    assert_eq!(
        print(&run.output, &run.map, &run.names),
        "#line 2 \"main.hlsl\"\n  a = - -1;\n\nb\n#pragma pack_matrix(row_major)\n#line 5 \"main.hlsl\"\nc\n"
    );
}

#[test]
fn reports_errors_at_their_line() {
    check_error("\n#error don't", 2, "don't");
    check_error("\n#if 1\n", 2, "no #endif");
    check_error("#endif", 1, "no matching #if");
    check_error("#if 1 +\n#endif", 1, "expected a value");
    check_error("#define f(a) a\nf(1,\n2)", 3, "too many arguments");
    check_error("#define f(a) a\nf(1", 2, "unterminated call");
    check_error("#define f(a) #b", 1, "not followed by a macro parameter");
    check_error("#define f(a) a##+\nf(x)", 2, "pasting formed 'x+'");
    check_error("a\n/* b", 2, "unterminated /*");
    check_error("\"a\\", 1, "missing terminating");
    check_error("#include \"absent.h\"", 1, "'absent.h' file not found");
}

fn on_a_large_stack(test: fn()) {
    std::thread::Builder::new().stack_size(32 << 20).spawn(test).unwrap().join().unwrap();
}

/// Each macro passes the next one's expansion to another.
fn nested_calls(depth: usize) -> String {
    let macros: String = (0..depth).map(|n| format!("#define M{n} same(M{})\n", n + 1)).collect();
    format!("#define same(x) x\n{macros}M0")
}

#[test]
fn macro_libraries_may_nest_deeply_and_copy_far_more_than_they_leave() {
    on_a_large_stack(|| check(&nested_calls(1024), "M1024"));
    let fan = |n: usize| format!("#define F{}(x) {}\n", n + 1, format!("F{n}(x) ").repeat(8));
    let macros: String = (0..5).map(fan).collect();
    check(&format!("#define F0(x)\n{macros}before F5({}) after", "(a, b) ".repeat(200)), "before after");
}

#[test]
fn stops_runaway_input() {
    check_error("#include \"self.h\"", 1, "nested more than");
    check_error(&format!("#if {}1\n#endif", "(".repeat(5000)), 1, "nested more than");
    on_a_large_stack(|| check_error(&nested_calls(3000), 3002, "nested more than"));
    let mut doubling = String::from("#define g(x) x##x\n#define f(x) g(x)\n");
    doubling += &format!("{}a{}", "f(".repeat(40), ")".repeat(40));
    check_error(&doubling, 3, "bytes of pasted tokens");
    let growing = format!("#define f(x) x x x x x x x x x x x x x x x x\n{}1{}", "f(".repeat(7), ")".repeat(7));
    check_error(&growing, 2, "macro expansion produces more than");
}

#[test]
fn an_identifier_ends_at_the_same_characters_wherever_they_fall() {
    for character in ('!'..='~').filter(|character| !"\"'\\/#".contains(*character)) {
        for length in 1..20 {
            let (start, rest) = ("a".repeat(length), "Zz_09".repeat(4));
            let space = if character.is_ascii_alphanumeric() || "_$".contains(character) { "" } else { " " };
            check(&format!("{start}{character}{rest}"), &format!("{start}{space}{character}{space}{rest}"));
        }
    }
}

#[test]
fn random_text_never_panics() {
    let pieces: Vec<_> = "#~##~\n#define A(x,...) ~\n#define B(x,y) ~\n#define C ~\n#if ~\n#else~\n#endif\n~\n#elif ~\n#undef ~\
        \n#line ~\n#include ~\n#pragma ~A(~B(~C~x~y~(~)~)~,~...~__VA_OPT__(~__VA_ARGS__~defined~_Pragma(~__has_include(~\
        __LINE__~\"~'~\\~\\\n~\n~ ~ ~1~0x~/*~*/~//~<~>~\u{e9}~.~-~?~:~\"a\"~message~pack_matrix~\r~\u{a0}~e+"
        .split('~')
        .collect();
    let mut state = 1_u64;
    let mut random = |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % bound
    };
    for _ in 0..20_000 {
        let text: String = (0..random(50)).map(|_| pieces[random(pieces.len())]).collect();
        let run = Run::new(&text, &[], &Options { string_macro: Some("C".into()), ..Options::default() });
        assert_eq!(run.output.tokens.last().map(|token| token.kind), Some(TokenKind::End), "{text:?}");
        print(&run.output, &run.map, &run.names);
    }
}
