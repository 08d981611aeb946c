//! Random programs, in which what a debugger shows must be true.
//!
//! Each probe stores one value, so the rest of the variables are free to be optimised away. With `-DTRUTH`, the probe
//! stores every variable instead, which says what they really hold there.

use std::fmt::Write;

use crate::{compile, debug_module, debugger};

/// Each scalar in scope at a probe: how it is written, its variable, and its position there.
const SCALARS: [(&str, &str, u64); 13] = [
    ("a", "a", 0),
    ("b", "b", 0),
    ("v.x", "v", 0),
    ("v.y", "v", 1),
    ("v.z", "v", 2),
    ("s.first", "s", 0),
    ("s.pair.x", "s", 1),
    ("s.pair.y", "s", 2),
    ("list[0].x", "list", 0),
    ("list[0].y", "list", 1),
    ("list[1].x", "list", 2),
    ("list[1].y", "list", 3),
    ("shared_", "shared_", 0),
];

struct Writer {
    state: u64,
    text: String,
    /// How many functions there are to call.
    functions: usize,
}

impl Writer {
    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.state >> 33) as usize % bound
    }

    fn scalar(&mut self) -> &'static str {
        SCALARS[self.below(SCALARS.len())].0
    }

    fn value(&mut self) -> String {
        match self.below(6) {
            0 => self.below(9).to_string(),
            1 => self.scalar().into(),
            _ => format!("({} {} {})", self.scalar(), ["+", "-", "^", "*"][self.below(4)], self.scalar()),
        }
    }

    fn body(&mut self, head: &str, depth: u32, may_break: bool, tail: &str) {
        writeln!(self.text, "{head} {{").unwrap();
        (0..1 + self.below(4)).for_each(|_| self.statement(depth + 1, may_break));
        writeln!(self.text, "{tail} }}").unwrap();
    }

    fn statement(&mut self, depth: u32, may_break: bool) {
        let (target, value) = (self.scalar(), self.value());
        let line = match self.below(if depth < 3 { 16 } else { 11 }) {
            0 | 1 => format!("{target} = {value};"),
            2 => format!("v = int3(v.zx, {value}) + a;"),
            3 => "s.pair = v.yz; list[1] = s.pair.yx;".into(),
            4 if self.below(3) == 0 => format!("list[a & 1].y = {value};"),
            5 if self.functions > 0 => format!("b = f{}({value}, {target}, s);", self.below(self.functions)),
            6 if may_break => format!("if ({value} & 1) {{ {target} = 5; {}; }}", ["break", "continue"][self.below(2)]),
            7 if depth > 0 && self.below(2) == 0 => format!("if ({value} & 2) return {target};"),
            ..11 => format!("PROBE({value});"),
            11 => return self.body(&format!("if ({value} & 1)"), depth, may_break, ""),
            12 => {
                self.body(&format!("if ({value} < {target})"), depth, may_break, "");
                return self.body("else", depth, may_break, "");
            }
            13 => return self.body(&format!("for (int i = 0, n = {value} & 3; i < n; i++)"), depth, true, "a += i;"),
            14 => return self.body("[unroll] for (int i = 0; i < 2; i++)", depth, true, "list[i].x += b;"),
            _ => {
                self.body(&format!("switch ({value} & 3) {{ case 0:"), depth, false, "");
                self.body("case 1:", depth, false, "break;");
                return self.body("default:", depth, false, "}");
            }
        };
        writeln!(self.text, "{line}").unwrap();
    }
}

fn program(seed: u64) -> String {
    let everything: String = SCALARS.iter().map(|scalar| format!("STORE({}); ", scalar.0)).collect();
    let text = format!(
        "RWStructuredBuffer<int> Out; struct S {{ int first; int2 pair; }}; static int next = 0;
         #define STORE(x) Out[next++] = x
         #ifdef TRUTH
         #define PROBE(value) {{ {everything} }}
         #else
         #define PROBE(value) STORE(value)
         #endif\n"
    );
    let mut writer = Writer { state: seed, text, functions: 0 };
    for index in 0..3 {
        let head = format!(
            "int f{index}(int a, inout int shared_, S s) {{
             int b = a + 1; int3 v = int3(a, shared_, 3); int2 list[2] = {{ s.pair, v.xy }};"
        );
        writer.body(&head, 0, false, &format!("PROBE(a); return {}; }}", ["a", "b", "v.y"][index]));
        writer.functions += 1;
    }
    writer.text
        + "[numthreads(1, 1, 1)] void main(int3 id : SV_DispatchThreadID) {
           S s = { id.y, id.zx }; int b = id.z; f2(id.x, b, s); f1(id.y, b, s); }"
}

#[test]
fn no_value_that_is_shown_is_wrong() {
    let seeds = std::env::var("HLSLC_DEBUG_SEEDS").map_or(25, |count| count.parse().unwrap());
    let mut shown = [0; 2];
    for source in (0..seeds).map(program) {
        let truth = debug_module(&compile(&source, "-T cs_6_0 -Zi -Qembed_debug -DTRUTH"));
        for (level, shown) in ["-Od", "-O3"].into_iter().zip(&mut shown) {
            let module = debug_module(&crate::compile_both_ways(&source, &format!("-T cs_6_0 {level}")));
            for thread in [[1, 2, 3], [6, 5, 0], [7, 12, 9]] {
                let truth: Vec<_> = debugger::run(&truth, thread).iter().filter_map(|stop| stop.stored).collect();
                let probes: Vec<_> =
                    debugger::run(&module, thread).into_iter().filter(|it| it.stored.is_some()).collect();
                assert_eq!(probes.len() * SCALARS.len(), truth.len());
                for (stop, truth) in probes.iter().zip(truth.chunks(SCALARS.len())) {
                    for (&(written, name, position), &real) in SCALARS.iter().zip(truth) {
                        let Some(value) = stop.word(name, position) else { continue };
                        assert_eq!(value, real, "{written} at {:?}, {level}, {thread:?}, in\n{source}", stop.stack);
                        *shown += 1;
                    }
                }
            }
        }
    }
    assert!(shown.iter().all(|&count| count > 50 * seeds), "too few values are shown: {shown:?}");
}
