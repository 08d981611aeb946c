//! How time and memory grow when one aspect of a shader grows tenfold.

use std::env;
use std::process::Command;
use std::time::Instant;

use hlslc::{Compiler, Options};
use peak_alloc::PeakAlloc;

use crate::Result;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const SMALL: usize = 1000;
const RUNS: usize = 11;

fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

/// Gives the declarations and the statements of a shader of some size.
type Family = fn(usize) -> (String, String);

/// The one family that needs files.
const WRONG_CASE: &str = "includes in the wrong case";

const FAMILIES: &[(&str, Family)] = &[
    ("functions", |count| {
        let functions = each(count, |i| format!("float f{i}(float x) {{ return sin(x) * {i}.5 + x; }}\n"));
        (functions, each(count, |i| format!("x = f{i}(x);\n")))
    }),
    ("statements", |count| (String::new(), each(count, |i| format!("float v{i} = x * Data[{i}]; x += sqrt(v{i});\n")))),
    ("branches", |count| {
        (String::new(), each(count, |i| format!("if (x > {i}) Data[{i}] = x; else x += Data[{i}];\n")))
    }),
    ("unrolled iterations", |count| {
        (String::new(), format!("[unroll] for (uint i = 0; i < {count}; ++i) x = x * Data[i] + i;"))
    }),
    ("macro uses", |count| {
        let macros = "#define MIX(a, b) ((a) * 0.5 + (b))\n#define STEP(i) x = MIX(cos(x), i);\n";
        (macros.into(), each(count, |i| format!("STEP({i})\n")))
    }),
    ("array length", |count| {
        let table = format!("static const float table[] = {{{}}};", each(count, |i| format!("{i}.25, ")));
        (table, "float copy[] = table; copy[id] = x; x = copy[id / 2] + table[id];".into())
    }),
    ("explicit specialisations", |count| {
        let primary = "template<int N> struct S { static const int value = 0; };\ntemplate<int N> float f(float x);\n";
        let special = each(count, |i| {
            format!(
                "template<> struct S<{i}> {{ static const int value = {i}; }};\n\
                 template<> float f<{i}>(float x) {{ return sin(x) * S<{i}>::value; }}\n"
            )
        });
        (primary.to_owned() + &special, each(count, |i| format!("x += f<{i}>(x);\n")))
    }),
    ("used namespaces", |count| {
        let spaces =
            each(count, |i| format!("namespace n{i} {{ static const float v{i} = {i}; }}\nusing namespace n{i};\n"));
        (spaces, each(count, |i| format!("x = sin(x) + v{i};\n")))
    }),
    ("chain of used namespaces", |count| {
        let spaces = each(count, |i| {
            format!("namespace n{} {{ using namespace n{i}; static const float v{i} = first + {i}; }}\n", i + 1)
        });
        let first = "namespace n0 { static const float first = 1; }\n";
        (format!("{first}{spaces}using namespace n{count};"), each(count, |i| format!("x = sin(x) + v{i};\n")))
    }),
    ("overloads", |count| {
        let overloads = each(count, |i| {
            format!("struct S{i} {{ float v; }};\nfloat f(S{i} s, float k) {{ return sin(s.v) * k + {i}; }}\n")
        });
        (overloads, each(count, |i| format!("x = f((S{i})x, id);\n")))
    }),
    ("chain of calls", |count| {
        let chain = each(count, |i| format!("float f{}(float x) {{ return f{i}(sin(x)) + {i}; }}\n", i + 1));
        (format!("float f0(float x) {{ return x; }}\n{chain}"), format!("x = f{count}(x);"))
    }),
    ("zeroed static array", |count| {
        (format!("static float table[{}];", 10 * count), "table[id] = x; x = table[id / 2];".into())
    }),
    (WRONG_CASE, |count| (each(count, |i| format!("#include \"HEADER{i}.H\"\n")), "x += c0;".into())),
];

/// Compiles one shader, and prints the seconds and the most bytes of heap that it took.
pub fn print_cost(name: &str, count: usize, flag: &str) -> Result<()> {
    let (_, family) = FAMILIES.iter().find(|family| family.0 == name).ok_or("there is no such aspect")?;
    let options = Options::from_args(["-T", "cs_6_0", flag])?;
    let (declarations, statements) = family(count);
    let source = format!(
        "RWStructuredBuffer<float> Data;\n{declarations}\n[numthreads(1, 1, 1)] void main(uint id : SV_GroupID) {{\n\
         float x = Data[id];\n{statements}\nData[id] = x; }}"
    );
    let folder = tempfile::tempdir()?;
    for index in (0..count).filter(|_| name == WRONG_CASE) {
        std::fs::write(folder.path().join(format!("header{index}.h")), format!("static const float c{index} = 1;"))?;
    }
    let path = folder.path().join("scaling.hlsl");
    HEAP.reset_peak_usage();
    let start = Instant::now();
    Compiler::new().compile(&path.to_string_lossy(), &source, &options)?;
    println!("{} {}", start.elapsed().as_secs_f64(), HEAP.peak_usage());
    Ok(())
}

/// Each run has a process of its own. In a shared one, a small shader would reuse memory that the allocator had kept,
/// and only a large one would pay for new pages.
fn cost(name: &str, count: usize, flag: &str) -> Result<[f64; 2]> {
    let output = Command::new(env::current_exe()?).args(["scaling", name, &count.to_string(), flag]).output()?;
    let text = String::from_utf8(output.stdout)?;
    let (seconds, bytes) = text.trim().split_once(' ').ok_or_else(|| String::from_utf8_lossy(&output.stderr))?;
    Ok([seconds.parse()?, bytes.parse()?])
}

/// The middle costs of the small and of the large shader, which take turns so that a busy machine slows both alike.
fn median_costs(name: &str, flag: &str) -> Result<[[f64; 2]; 2]> {
    let mut runs = [Vec::new(), Vec::new()];
    for _ in 0..RUNS {
        runs[0].push(cost(name, SMALL, flag)?);
        runs[1].push(cost(name, 10 * SMALL, flag)?);
    }
    Ok(runs.map(|mut costs| *costs.select_nth_unstable_by(RUNS / 2, |a, b| a[0].total_cmp(&b[0])).1))
}

/// Measures the aspects whose names hold `filter`.
pub fn measure(filter: &str) -> Result<()> {
    println!("From {SMALL} to {}:\n{:28}{:8}{:>8}{:>8}{:>10}", 10 * SMALL, "", "target", "time", "memory", "large ms");
    for (name, _) in FAMILIES.iter().filter(|family| family.0.contains(filter)) {
        for (target, flag) in [("dxil", ""), ("spirv", "-spirv")] {
            let [small, large] = median_costs(name, flag)?;
            println!(
                "{name:28}{target:8}{:7.1}x{:7.1}x{:10.1}",
                large[0] / small[0],
                large[1] / small[1],
                large[0] * 1000.0
            );
        }
    }
    Ok(())
}
