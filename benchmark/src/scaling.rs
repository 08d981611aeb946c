//! How time and memory grow when one aspect of a shader grows tenfold.

use std::time::Instant;

use hlslc::{Compiler, Options};
use peak_alloc::PeakAlloc;

use crate::Result;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const SMALL: usize = 1000;
const RUNS: usize = 7;

fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

/// Gives the declarations and the statements of a shader of some size.
type Family = fn(usize) -> (String, String);

const FAMILIES: [(&str, Family); 6] = [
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
];

/// The least seconds and the most bytes of heap.
fn cost(family: Family, count: usize, options: &Options) -> Result<[f64; 2]> {
    let (declarations, statements) = family(count);
    let source = format!(
        "RWStructuredBuffer<float> Data;\n{declarations}\n[numthreads(1, 1, 1)] void main(uint id : SV_GroupID) {{\n\
         float x = Data[id];\n{statements}\nData[id] = x; }}"
    );
    let mut seconds = f64::MAX;
    HEAP.reset_peak_usage();
    for _ in 0..RUNS {
        let start = Instant::now();
        Compiler::new().compile("scaling.hlsl", &source, options)?;
        seconds = seconds.min(start.elapsed().as_secs_f64());
    }
    Ok([seconds, HEAP.peak_usage() as f64])
}

pub fn measure() -> Result<()> {
    println!("From {SMALL} to {}:\n{:22}{:8}{:>8}{:>8}{:>10}", 10 * SMALL, "", "target", "time", "memory", "large ms");
    for (name, family) in FAMILIES {
        for (target, flag) in [("dxil", ""), ("spirv", "-spirv")] {
            let options = Options::from_args(["-T", "cs_6_0", flag])?;
            let (small, large) = (cost(family, SMALL, &options)?, cost(family, 10 * SMALL, &options)?);
            println!(
                "{name:22}{target:8}{:7.1}x{:7.1}x{:10.1}",
                large[0] / small[0],
                large[1] / small[1],
                large[0] * 1000.0
            );
        }
    }
    Ok(())
}
