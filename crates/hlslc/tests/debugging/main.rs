//! DXIL's debug information, as a debugger reads it.

mod debugger;
mod random;

use debugger::Stop;
use hlslc::{Compiler, Options};
use hlslc_bitcode::{Operation, ParsedModule};
use hlslc_container::{Container, Tag, program_bitcode};

fn compile(source: &str, flags: &str) -> Container {
    let options = Options::from_args(flags.split(' ')).unwrap();
    let output =
        Compiler::new().compile("a.hlsl", source, &options).unwrap_or_else(|error| panic!("{error}\n{source}"));
    Container::read(&output.bytes).unwrap()
}

fn module(container: &Container, tag: Tag) -> ParsedModule {
    ParsedModule::read(program_bitcode(container.part(tag).unwrap()).unwrap()).unwrap()
}

fn debug_module(container: &Container) -> ParsedModule {
    module(container, Tag::DEBUG_MODULE)
}

/// The kind of each instruction that is no description, and the name of what it calls.
fn outline(module: &ParsedModule) -> Vec<(std::mem::Discriminant<Operation>, Option<&str>)> {
    let mut kinds = Vec::new();
    for function in module.symbols().filter_map(|(id, _)| module.function(id)) {
        for (_, it) in function.instructions.iter().enumerate().filter(|(at, _)| function.description(*at).is_none()) {
            let callee = if let Operation::Call { callee, .. } = it.operation { module.name(callee) } else { None };
            kinds.push((std::mem::discriminant(&it.operation), callee));
        }
    }
    kinds
}

/// Compiles with debug information, and checks that it describes the code that is made without it.
fn compile_both_ways(source: &str, flags: &str) -> Container {
    let (plain, debug) = (compile(source, flags), compile(source, &format!("{flags} -Zi -Qembed_debug")));
    for tag in [Tag::PROGRAM, Tag::SHADER_HASH, Tag::STATISTICS, Tag::FEATURES, Tag::PIPELINE_STATE, Tag::RUNTIME_DATA]
    {
        assert!(plain.part(tag) == debug.part(tag), "-Zi changes {tag:?} under {flags} in\n{source}");
    }
    assert_eq!(outline(&debug_module(&debug)), outline(&module(&plain, Tag::PROGRAM)));
    debug
}

fn run(source: &str, level: &str, thread: [i32; 3]) -> Vec<Stop> {
    debugger::run(&debug_module(&compile_both_ways(source, &format!("-T cs_6_0 {level}"))), thread)
}

/// The first stop of each visit to a line.
fn steps(source: &str, level: &str, thread: [i32; 3]) -> Vec<Stop> {
    let mut stops = run(source, level, thread);
    stops.dedup_by(|later, first| later.stack == first.stack);
    stops
}

fn stores(source: &str, level: &str, thread: [i32; 3]) -> Vec<Stop> {
    run(source, level, thread).into_iter().filter(|stop| stop.stored.is_some()).collect()
}

const CALL_IN_A_LOOP: &str = "RWStructuredBuffer<int> Out;
int grow(int step, inout int total)
{
    int twice = step * 2;
    total += twice;
    Out[step] = total;
    return twice;
}
[numthreads(1, 1, 1)] void main(int3 id : SV_DispatchThreadID)
{
    int sum = id.y;
    for (int i = 0; i < id.x; i++)
    {
        int last = grow(i, sum);
        Out[100] = last;
    }
    Out[101] = sum;
}";

#[test]
fn a_value_is_followed_through_an_inlined_call_and_a_loop() {
    for level in ["-Od", "-O3"] {
        let stores = stores(CALL_IN_A_LOOP, level, [3, 10, 0]);
        let on_line = |line, names: &[&str]| -> Vec<Vec<_>> {
            let stops = stores.iter().filter(|stop| stop.line == line);
            stops.map(|stop| names.iter().map(|name| stop.value(name).unwrap()).collect()).collect()
        };
        assert_eq!(on_line(6, &["step", "twice", "total"]), [[0, 0, 10], [1, 2, 12], [2, 4, 16]], "{level}");
        assert_eq!(on_line(15, &["i", "last", "sum"]), [[0, 0, 10], [1, 2, 12], [2, 4, 16]], "{level}");
        assert_eq!(on_line(17, &["sum"]), [[16]], "{level}");
        assert_eq!(stores[0].stack, [("grow".into(), 6), ("main".into(), 14)]);
        assert_eq!([stores[0].value("sum"), stores[1].value("twice"), stores[6].value("i")], [None; 3]);
    }
}

#[test]
fn without_optimisation_every_line_is_a_step() {
    let lines: Vec<_> = steps(CALL_IN_A_LOOP, "-Od", [1, 10, 0]).iter().map(|stop| stop.line).collect();
    assert_eq!(lines, [9, 11, 12, 14, 4, 5, 6, 7, 15, 16, 12, 17, 18]);
}

#[test]
fn lines_that_fold_away_are_steps_with_their_values() {
    let source = "RWStructuredBuffer<int> Out;
        [numthreads(1, 1, 1)] void main(int3 id : SV_DispatchThreadID) {
            int x = 2;
            x *= 10;
            bool odd = id.x & 1;
            if (odd)
                x = 3;
            else
                x = 4;
            Out[0] = x;
        }";
    let seen = |id| steps(source, "-Od", [id, 0, 0]).iter().map(|it| (it.line, it.value("x"))).collect::<Vec<_>>();
    let start = [(2, None), (3, None), (4, Some(2)), (5, Some(20)), (6, Some(20))];
    assert_eq!(seen(1), [&start[..], &[(7, Some(20)), (10, Some(3)), (11, Some(3))]].concat());
    assert_eq!(seen(2), [&start[..], &[(9, Some(20)), (10, Some(4)), (11, Some(4))]].concat());
    assert_eq!([1, 2].map(|id| stores(source, "-Od", [id, 0, 0])[0].value("odd")), [Some(1), Some(0)]);
}

#[test]
fn an_inner_variable_hides_an_outer_one_until_its_block_ends() {
    let source = "RWStructuredBuffer<int> Out;
        [numthreads(1, 1, 1)] void main(int3 id : SV_DispatchThreadID) {
            int x = id.x;
            {
                int x = id.y;
                Out[0] = x;
            }
            Out[1] = x;
        }";
    let seen: Vec<_> = stores(source, "-O3", [5, 6, 0]).iter().map(|stop| stop.value("x")).collect();
    assert_eq!(seen, [Some(6), Some(5)]);
}

#[test]
fn the_parts_of_structs_matrices_arrays_and_statics_are_found() {
    let source = "RWStructuredBuffer<int> Out;
        struct Base { int id; };
        struct Item : Base { RWStructuredBuffer<int> to; int2x2 m; };
        static int count = 4;
        [numthreads(1, 1, 1)] void main(int3 id : SV_DispatchThreadID) {
            Item item;
            item.id = id.x; item.to = Out; item.m = int2x2(1, id.y, 3, 4);
            int2 grid[2][2] = { 10, 11, 12, 13, 14, 15, 16, 17 };
            grid[id.x][id.z].y = 99;
            count += id.y;
            item.to[0] = grid[id.z][id.x].x + grid[id.z][id.x].y + count + item.m._12;
        }";
    for level in ["-Od", "-O3"] {
        let stop = &stores(source, level, [1, 7, 0])[0];
        let words =
            |name, count| (0..count).map(|position| stop.word(name, position).unwrap_or(-1)).collect::<Vec<_>>();
        assert_eq!(words("item", 6), [1, -1, 1, 7, 3, 4], "{level}");
        assert_eq!(words("grid", 8), [10, 11, 12, 13, 14, 99, 16, 17], "{level}");
        assert_eq!(stop.value("global.count"), Some(11), "{level}");
    }
}

#[test]
fn a_macro_is_on_the_line_of_its_use_and_line_directives_count() {
    let source = "RWStructuredBuffer<int> Out;
        #define PUT(at) Out[at] = id.x
        [numthreads(1, 1, 1)] void main(int3 id : SV_DispatchThreadID) {
            PUT(0);
        #line 70 \"material.hlsl\"
            PUT(1);
        }";
    let places: Vec<_> = stores(source, "-O3", [0; 3]).into_iter().map(|stop| (stop.file, stop.line)).collect();
    assert_eq!(places, [("a.hlsl".into(), 4), ("material.hlsl".into(), 70)]);
}

#[test]
fn each_call_of_a_function_that_is_simplified_once_has_its_own_stack() {
    let source = "RWStructuredBuffer<int> Out;
        void put(int x) { Out[x] = x; }
        void both(int x) { put(x);
                           put(x + 1); }
        [numthreads(1, 1, 1)] void main(int3 id : SV_DispatchThreadID) { both(id.x);
                                                                         both(id.y); }";
    let seen = |stop: &Stop| (stop.stack.iter().map(|frame| frame.1).collect::<Vec<_>>(), stop.value("x").unwrap());
    let seen: Vec<_> = stores(source, "-O3", [10, 20, 0]).iter().map(seen).collect();
    assert_eq!(seen, [(vec![2, 3, 5], 10), (vec![2, 4, 5], 11), (vec![2, 3, 6], 20), (vec![2, 4, 6], 21)]);
}

#[test]
fn the_code_of_libraries_and_of_other_stages_does_not_depend_on_debug_information() {
    let library = r#"struct Payload { float4 colour; bool hit; };
        RaytracingAccelerationStructure Scene; RWTexture2D<float4> Image; static float gain = 2;
        [noinline] float4 shade(float4 colour, inout Payload p) { p.hit = true; return colour * gain; }
        export float3x3 square(float3x3 m) { gain++; return mul(m, m); }
        [shader("miss")] void miss(inout Payload p) { p.colour = shade(p.colour, p); }
        [shader("raygeneration")] void start() {
            Payload p = (Payload)0; RayDesc ray = { 0, 0, 0, 0, 1, 1, 1, 9 };
            TraceRay(Scene, 0, 255, 0, 1, 0, ray, p); Image[DispatchRaysIndex().xy] = p.colour;
        }"#;
    let geometry = "struct Vertex { float4 at : SV_Position; min16float2 uv : UV; };
        [maxvertexcount(3)] void main(triangle Vertex corners[3], inout TriangleStream<Vertex> stream) {
            for (int i = 0; i < 3; i++) { Vertex v = corners[i]; v.uv *= 0.5; stream.Append(v); }
        }";
    for (source, profile) in [(library, "lib_6_3"), (library, "lib_6_6"), (geometry, "gs_6_0")] {
        for level in ["-Od", "-O3"] {
            compile_both_ways(source, &format!("-T {profile} {level}"));
        }
    }
}

#[test]
fn calls_that_multiply_and_fold_to_nothing_stay_cheap() {
    let calls: String = (1..40).map(|n| format!("int f{n}(int x) {{ return f{0}(f{0}(x)); }}\n", n - 1)).collect();
    let source = format!(
        "RWStructuredBuffer<int> Out; int f0(int x) {{ return x; }}\n{calls}
         [numthreads(1, 1, 1)] void main(int3 id : SV_DispatchThreadID) {{ Out[0] = f39(id.x); }}"
    );
    assert_eq!(stores(&source, "-O3", [8, 0, 0])[0].stored, Some(8));
}

#[test]
fn the_sources_and_arguments_are_in_an_embedded_module() {
    let module = debug_module(&compile(CALL_IN_A_LOOP, "-T cs_6_0 -Zi -Qembed_debug -DFAST=1"));
    let texts = |name| {
        module.named_metadata(name).flat_map(|it| it.operands()).map(|it| it.text().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(texts("dx.source.contents"), ["a.hlsl", CALL_IN_A_LOOP]);
    assert_eq!(texts("dx.source.mainFileName"), ["a.hlsl"]);
    assert_eq!(texts("dx.source.defines"), ["FAST=1"]);
    assert!(texts("dx.source.args").contains(&"-Zi"));
}
