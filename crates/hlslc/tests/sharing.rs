//! A compiler that has seen other jobs gives what a new one gives, whatever happens to files and macros in between.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex};

use hlslc::{Compiler, Includes, Options};

const HEADERS: usize = 5;
const MACROS: [&str; 4] = ["A", "B", "C", "D"];

#[derive(Clone, Default)]
struct Files {
    texts: Arc<Mutex<BTreeMap<String, String>>>,
    asked: Arc<Mutex<Vec<String>>>,
}

impl Includes for Files {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.asked.lock().unwrap().push(path.to_owned());
        self.texts.lock().unwrap().get(path).map(|text| text.clone().into_bytes()).ok_or(io::ErrorKind::NotFound.into())
    }
}

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

/// A statement of the function `h<number>`, or directives that stand among its statements.
fn line(random: &mut Random) -> String {
    let (name, other, value) = (random.pick(&MACROS), random.pick(&MACROS), random.below(4));
    match random.below(24) {
        0..=3 => format!("#ifdef {name}\nx += {value};\n#else\nx *= 3;\n#endif"),
        4..=6 => format!("#if {name} > {value} || defined({other})\nx -= 7;\n#endif"),
        7 | 8 => format!("#ifdef {name}\nx += {name};\n#endif"),
        9 | 10 => format!("#undef {name}\n#define {name} {value}"),
        11 => format!("#undef {name}"),
        12 => format!("#define {name} {value}"),
        13 => "x += __COUNTER__ + __LINE__ + __INCLUDE_LEVEL__;".into(),
        14 => format!("#pragma push_macro(\"{name}\")\n#undef {name}\n#pragma pop_macro(\"{name}\")"),
        15 => format!("#if __has_include(\"h{value}.h\")\nx += 11;\n#endif"),
        16 => format!("#ifdef {name}\nx = float2(x, {name});\n#endif"),
        17 => format!("#pragma dxc diagnostic {} \"-Wconversion\"", random.pick(&["ignored", "warning"])),
        18 => format!("#if {name} == 3 && {other} == 2\nx = missing;\n#endif"),
        19 => format!("#if {name} == 2 && {other} == 3\nx = (;\n#endif"),
        20 => format!("#line {value}00 \"renamed.h\""),
        21 => "x += __SHADER_TARGET_STAGE;".into(),
        _ => format!("x = sin(x) + {value};"),
    }
}

/// Long enough for the checker's state after it to be worth keeping.
fn header(random: &mut Random, number: usize) -> String {
    let (open, close) = match random.below(2) {
        0 => ("#pragma once".to_owned(), ""),
        _ => (format!("#ifndef H{number}\n#define H{number}"), "#endif"),
    };
    let mut text = open + "\n";
    for earlier in (0..number).filter(|_| random.below(2) == 0) {
        text += &format!("#include \"h{earlier}.h\"\n");
    }
    text += &format!("#pragma pack_matrix({})\n", random.pick(&["row_major", "column_major"]));
    text += &format!("template<typename T> struct S{number} {{ T v; T get() {{ return v + {number}; }} }};\n");
    for filler in 0..30 {
        text += &format!(
            "float f{number}_{filler}(float x) {{ S{number}<float> s = {{ x }}; return s.get() * {filler}; }}\n"
        );
    }
    let register = random.pick(&["", "", "", " : register(ps, b9)"]).replace('9', &(number + 1).to_string());
    text += &format!("cbuffer B{number}{register} {{ float2x3 m{number}; }};\nfloat h{number}(float x) {{\n");
    (0..4).for_each(|_| text += &(line(random) + "\n"));
    text + &format!("return f{number}_3(x) + m{number}._12;\n}}\n{close}\n")
}

fn main_file(random: &mut Random) -> String {
    let mut text = "// A comment moves what follows.\n".repeat(random.below(2));
    if random.below(4) == 0 {
        text += &format!("#define {} {}\n", random.pick(&MACROS), random.below(4));
    }
    let used = [HEADERS - 1, random.below(HEADERS)];
    let route = random.pick(&["", "", "near/", "far/"]);
    used.iter().for_each(|number| text += &format!("#include \"{route}h{number}.h\"\n"));
    let value = format!("h{}(x) + h{}(x)", used[0], used[1]);
    text + &format!(
        "float4 pixel(float x : X) : SV_Target {{ return {value}; }}
         float4 vertex(float x : X) : SV_Position {{ return {value}; }}"
    )
}

fn flags(random: &mut Random) -> Vec<String> {
    let stage = random.pick(&["-T ps_6_0 -E pixel", "-T ps_6_6 -E pixel", "-T vs_6_0 -E vertex"]);
    let extra = random.pick(&["", "", "", "", "-spirv", "-Od", "-WX", "-Zpr", "-spirv -Zi"]);
    let mut flags = format!("-I first -I second {stage} {extra}");
    for name in MACROS {
        if random.below(4) == 0 {
            flags += &format!(" -D{name}={}", random.below(4));
        }
    }
    flags.split_whitespace().map(String::from).collect()
}

type Outcome = Result<(Vec<u8>, String, Vec<String>), String>;

/// Also gives the paths that it asked for.
fn compile(compiler: &Compiler, files: &Files, main: &str, flags: &[String]) -> (Outcome, Vec<String>) {
    let outcome = compiler.compile("main.hlsl", main, &Options::from_args(flags).unwrap());
    let outcome = outcome.map(|it| (it.bytes, it.messages, it.dependencies)).map_err(|error| error.to_string());
    (outcome, std::mem::take(&mut files.asked.lock().unwrap()))
}

fn with_headers(random: &mut Random) -> Files {
    let files = Files::default();
    files.texts.lock().unwrap().extend((0..HEADERS).map(|it| (format!("second/h{it}.h"), header(random, it))));
    // Other ways to the same headers.
    let ways = (0..HEADERS).flat_map(|it| {
        [
            (format!("second/near/h{it}.h"), format!("#include <h{it}.h>\n")),
            (format!("second/far/h{it}.h"), format!("#include \"../other/to{it}.h\"\n")),
            (format!("second/other/to{it}.h"), format!("#include <h{it}.h>\n")),
        ]
    });
    files.texts.lock().unwrap().extend(ways);
    files
}

#[test]
fn edits_between_compilations_change_nothing_else() {
    let (mut successes, mut failures) = (0, 0);
    for seed in 0..6 {
        let random = &mut Random(seed);
        let files = with_headers(random);
        let shared = Compiler::with_includes(files.clone());
        let (mut main, mut options) = (main_file(random), flags(random));
        for step in 0..60 {
            let number = random.below(HEADERS);
            let path = format!("{}/h{number}.h", random.pick(&["first", "second"]));
            match random.below(12) {
                0 => _ = files.texts.lock().unwrap().insert(path, header(random, number)),
                1 => _ = files.texts.lock().unwrap().remove(&format!("first/h{number}.h")),
                2..=4 => main = main_file(random),
                5..=9 => options = flags(random),
                _ => {}
            }
            let expected = compile(&Compiler::with_includes(files.clone()), &files, &main, &options);
            assert_eq!(compile(&shared, &files, &main, &options), expected, "seed {seed}, step {step}");
            *if expected.0.is_ok() { &mut successes } else { &mut failures } += 1;
        }
    }
    assert!(successes > 200 && failures > 5, "{successes} jobs compiled and {failures} did not");
}

#[test]
fn the_order_of_jobs_and_their_threads_change_nothing() {
    let random = &mut Random(100);
    let files = with_headers(random);
    let mains = [main_file(random), main_file(random)];
    let jobs: Vec<_> = (0..30).map(|index| (&mains[index % 2], flags(random))).collect();
    let run = |compiler: &Compiler, job: usize| compile(compiler, &files, jobs[job].0, &jobs[job].1).0;
    let expected: Vec<_> = (0..jobs.len()).map(|job| run(&Compiler::with_includes(files.clone()), job)).collect();
    let shared = Compiler::with_includes(files.clone());
    std::thread::scope(|scope| {
        for stride in [1, 7, 29] {
            let (run, shared, expected) = (&run, &shared, &expected);
            let order = (0..jobs.len()).map(move |step| step * stride % expected.len());
            scope.spawn(move || order.for_each(|job| assert_eq!(run(shared, job), expected[job], "job {job}")));
        }
    });
}
