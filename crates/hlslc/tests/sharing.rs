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
    match random.below(28) {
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
        22 => format!("{{ float a[2] = {{ x, 1 }}; int i = {value}; x += AT(a, i); }}"),
        23 => "x += pick(2) + Traits<int>::value;".into(),
        24 => "x += counter;".into(),
        25 => "x += sizeof(half);".into(),
        _ => format!("x = sin(x) + {value};"),
    }
}

/// What every header starts with.
const COMMON: &str = "
#ifndef AT
#define AT(array, index) array[index]
float pick(float x) { return 1; }
namespace ints { float pick(int x) { return 2; } }
template<typename T> struct Traits { static const int value = 3; };
static float counter = 1;
#endif
";

/// Something that changes the meaning of later code, or only the numbers of later macro expansions.
fn declaration(random: &mut Random, number: usize) -> String {
    let declaration = match random.below(6) {
        0 => "using namespace ints;".into(),
        1 => "#ifndef SPECIAL\n#define SPECIAL\ntemplate<> struct Traits<int> { static const int value = 4; };\n#endif"
            .into(),
        2 => "#ifndef COUNTS\n#define COUNTS\nvoid count() { counter++; }\n#endif".into(),
        _ => format!("float unused{number}_{}(float2 v) {{ return AT(v, 0) + IDLE; }}", random.below(1 << 20)),
    };
    format!("#if {} > {}\n{declaration}\n#endif\n", random.pick(&["A", "B", "IDLE", "IDLE"]), random.below(2))
}

/// Long enough for the checker's state after it to be worth keeping.
fn header(random: &mut Random, number: usize) -> String {
    let (open, close) = match random.below(2) {
        0 => ("#pragma once".to_owned(), ""),
        _ => (format!("#ifndef H{number}\n#define H{number}"), "#endif"),
    };
    let mut text = open + COMMON;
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
    (0..2).for_each(|_| text += &declaration(random, number));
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
        "#ifndef COUNTS
         void count() {{}}
         #endif
         float4 pixel(float x : X) : SV_Target {{ count(); return {value}; }}
         float4 vertex(float x : X) : SV_Position {{ return {value}; }}"
    )
}

fn flags(random: &mut Random) -> Vec<String> {
    let stage = random.pick(&[
        "-T ps_6_0 -E pixel",
        "-T ps_6_6 -E pixel",
        "-T ps_6_6 -E pixel -enable-16bit-types",
        "-T vs_6_0 -E vertex",
    ]);
    let extra = random.pick(&["", "", "", "", "-spirv", "-Od", "-WX", "-Zpr", "-spirv -Zi", "-Wall"]);
    let mut flags = format!("-I first -I second {stage} {extra} -DUNREAD=0 -DIDLE=0");
    for name in MACROS {
        if random.below(4) == 0 {
            flags += &format!(" -D{name}={}", random.below(4));
        }
    }
    flags.split_whitespace().map(String::from).collect()
}

/// The next of a family of permutations.
fn permute(random: &mut Random, flags: &mut [String]) {
    let mut defines = Vec::from_iter(flags.iter_mut().filter(|flag| flag.starts_with("-D")));
    let chosen = random.below(defines.len());
    defines[chosen].pop();
    *defines[chosen] += &random.below(4).to_string();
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

/// `SEEDS=COUNT` runs more.
#[test]
fn edits_between_compilations_change_nothing_else() {
    let (mut successes, mut failures) = (0, 0);
    for seed in 0..std::env::var("SEEDS").map_or(6, |count| count.parse().unwrap()) {
        let random = &mut Random(seed);
        let files = with_headers(random);
        let shared = Compiler::with_includes(files.clone());
        let (mut main, mut options) = (main_file(random), flags(random));
        for step in 0..90 {
            let number = random.below(HEADERS);
            let path = format!("{}/h{number}.h", random.pick(&["first", "second"]));
            match random.below(20) {
                0 => _ = files.texts.lock().unwrap().insert(path, header(random, number)),
                1 => _ = files.texts.lock().unwrap().remove(&format!("first/h{number}.h")),
                2..=4 => main = main_file(random),
                5..=9 => options = flags(random),
                10..=17 => permute(random, &mut options),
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

/// The phases that a job went through, and its messages.
fn phases(compiler: &Compiler, source: &str, defines: &str) -> (Vec<String>, String) {
    let options = Options::from_args(format!("-T ps_6_0 --time-report {defines}").split(' ')).unwrap();
    let messages = compiler.compile("a.hlsl", source, &options).unwrap().messages;
    let phases = messages.lines().filter_map(|line| Some(line.split_once(" ms  ")?.1.to_owned()));
    (phases.collect(), messages.lines().filter(|line| !line.contains(" ms  ")).collect())
}

#[test]
fn a_define_that_nothing_reads_needs_no_preprocessing() {
    let (compiler, source) = (Compiler::new(), "float main() : SV_Target { return READ; }");
    let is_repeated = |defines| phases(&compiler, source, defines).0 == ["reuse", "total"];
    let jobs =
        ["-DREAD=1 -DIDLE=1", "-DREAD=1 -DIDLE=20", "-DREAD=2 -DIDLE=1", "-DREAD=1 -DIDLE", "-DREAD=1 -DOTHER=1"];
    assert_eq!(jobs.map(is_repeated), [false, true, false, true, false]);
}

#[test]
fn defining_a_macro_again_reads_it() {
    let (compiler, source) = (Compiler::new(), "float main() : SV_Target { return 0; }");
    let warns = |defines| phases(&compiler, source, defines).1.contains("macro redefined");
    assert_eq!(["-DA=1 -DA=1", "-DA=1 -DA=2", "-DA=2 -DA=1"].map(warns), [false, true, true]);
    assert_eq!(["-D__HLSL_VERSION=2021", "-D__HLSL_VERSION=2018"].map(warns), [false, true]);
}

#[test]
fn code_that_nothing_calls_needs_no_back_end() {
    let source = "#define AT(array, index) array[index]
        float unused(float2 v) { return TERMS; }
        float main(float x : X) : SV_Target { float a[2] = { x, 1 }; int i = 2; return AT(a, i); }";
    let shared = Compiler::new();
    for (number, terms) in ["-DTERMS=0", "-DTERMS=AT(v,0)", "-DTERMS=AT(v,0)+AT(v,1)"].into_iter().enumerate() {
        let (phases_run, messages) = phases(&shared, source, terms);
        assert_eq!(phases_run.iter().any(|phase| phase == "reuse"), number == 2);
        assert!(messages.contains("expanded from macro 'AT'"), "{messages}");
        assert_eq!(messages, phases(&Compiler::new(), source, terms).1);
    }
}
