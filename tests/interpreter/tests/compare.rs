//! The comparison must notice each kind of result on both targets, and must not be alarmed by what is left open.

use hlslc::{Compiler, Options};
use hlslc_interpreter::{Comparison, compare};

const TARGETS: [&[&str]; 2] = [&[], &["-spirv", "-fspv-target-env=vulkan1.3"]];

/// Compares two builds of a shader, with `X` defined in two ways. The second is not optimised.
fn builds(stage: &str, source: &str, definitions: [&str; 2], target: &[&str]) -> Comparison {
    let build = |definition: &str, level: &str| {
        let (profile, definition) = (format!("-T{stage}_6_6"), format!("-DX={definition}"));
        let linkable = (source.starts_with("export") && !target.is_empty()).then_some("-fspv-target-env=universal1.5");
        let options =
            Options::from_args([&[&profile, &definition, level], target, linkable.as_slice()].concat()).unwrap();
        Compiler::new().compile("test.hlsl", source, &options).unwrap_or_else(|error| panic!("{error}")).bytes
    };
    compare(&build(definitions[0], "-O3"), &build(definitions[1], "-Od"), None).unwrap()
}

#[track_caller]
fn agree(stage: &str, source: &str, definitions: [&str; 2]) {
    for target in TARGETS {
        let comparison = builds(stage, source, definitions, target);
        assert!(comparison.values > 0 && comparison.differences.is_empty(), "{target:?}: {comparison:?}");
    }
}

/// The shader agrees with itself, and not with its variant.
#[track_caller]
fn noticed(stage: &str, source: &str, definitions: [&str; 2]) {
    agree(stage, source, [definitions[0]; 2]);
    for target in TARGETS {
        let comparison = builds(stage, source, definitions, target);
        assert!(!comparison.differences.is_empty(), "{target:?}: {comparison:?}");
    }
}

const FORMULA: &str = "float a, b, c; float main(float x : X0) : SV_Target { return X; }";

#[test]
fn reassociating_is_no_difference() {
    agree("ps", FORMULA, ["(x / 3 + a * 1000) - b * 1000", "(a - b) * 1000 + x * (1.0 / 3)"]);
    agree("ps", FORMULA, ["pow(abs(x), a)", "exp2(log2(abs(x)) * a)"]);
}

#[test]
fn a_decision_that_rounding_makes_is_left_out() {
    agree("ps", FORMULA, ["a > 0.5 ? floor(x / 7 * 7 * 512) : b", "a > 0.5 ? floor(x * (1.0 / 7) * 3584) : b"]);
    agree("ps", FORMULA, ["a > 0.5 ? frac(sin(x / 3) * 1e7) : b", "a > 0.5 ? frac(sin(x * (1.0 / 3)) * 1e7) : b"]);
}

#[test]
fn small_changes_to_floats_are_noticed() {
    noticed("ps", FORMULA, ["x * 1.0001", "x"]);
    noticed("ps", FORMULA, ["x < x * 1 + a * 0 ? b : c", "x <= x * 1 + a * 0 ? b : c"]);
}

#[test]
fn only_what_rests_on_undefined_memory_is_left_out() {
    let source = "groupshared uint unset[2]; RWStructuredBuffer<uint> words;
        [numthreads(2, 1, 1)] void main(uint id : SV_GroupIndex) {
            unset[words[2] & 1] |= 4;
            words[0] = X;
            words[1] = 1;
        }";
    agree("cs", source, ["unset[0]", "unset[1] + 1"]);
    noticed("cs", source, ["unset[id] & 0xff | 0x100", "unset[id] & 0xff | 0x200"]);
    noticed("cs", source, ["0", "unset[0]"]);
}

#[test]
fn vertices() {
    let source = "float4x4 m; float4 main(float4 p : P) : SV_Position { return X; }";
    noticed("vs", source, ["mul(m, p)", "mul(p, m)"]);
}

#[test]
fn sampling_and_derivatives() {
    let source = "Texture2D t : register(t0), u : register(t1); SamplerState r : register(s2), s : register(s3);
        float4 main(float2 p : P) : SV_Target { return X; }";
    for other in
        ["u.Sample(s, p)", "t.Sample(r, p)", "t.Sample(s, p.yx)", "t.Sample(s, p, int2(0, 1))", "t.Gather(s, p)"]
    {
        noticed("ps", source, ["t.Sample(s, p)", other]);
    }
    noticed("ps", source, ["ddx(p.x)", "ddy(p.x)"]);
}

#[test]
fn discards() {
    noticed("ps", "float main(float x : X0) : SV_Target { if (X) discard; return 1; }", ["x > 0.5", "x > 0.75"]);
}

#[test]
fn atomics_barriers_and_waves() {
    let source = "groupshared uint slots[64]; RWStructuredBuffer<uint> words;
        [numthreads(64, 1, 1)] void main(uint id : SV_GroupIndex) {
            slots[id] = id;
            X;
            words[id + 1] = slots[63 - id];
        }";
    noticed("cs", source, ["GroupMemoryBarrierWithGroupSync()", "GroupMemoryBarrier()"]);
    noticed("cs", source, ["InterlockedAdd(words[0], id)", "InterlockedMax(words[0], id)"]);
    let inside = "for (uint i = 0; i < 9; i++) if (i == id % 3) { words[id + 99] = WaveActiveSum(id); break; }";
    noticed("cs", source, [inside, "words[id + 99] = WaveActiveSum(id)"]);
}

#[test]
fn declared_properties() {
    let source = "X RWStructuredBuffer<uint> words; [numthreads(1, 1, 1)] void main() { words[0] = 1; }";
    noticed("cs", source, ["globallycoherent", ""]);
    let indexed = "Texture2D<float> textures[4]; StructuredBuffer<float> buffers[4];
        float main(uint i : I) : SV_Target { uint j = NonUniformResourceIndex(i); return X; }";
    noticed("ps", indexed, ["textures[j][uint2(0, 0)]", "textures[i][uint2(0, 0)]"]);
    noticed("ps", indexed, ["buffers[j][0]", "buffers[i][0]"]);
}

#[test]
fn emitted_vertices() {
    let source = "struct V { float4 p : SV_Position; };
        [maxvertexcount(4)] void main(line V ends[2], inout LineStream<V> stream) { stream.Append(ends[0]); X; }";
    noticed("gs", source, ["stream.Append(ends[1])", "stream.Append(ends[0])"]);
    noticed("gs", source, ["stream.RestartStrip(); stream.Append(ends[1])", "stream.Append(ends[1])"]);
}

#[test]
fn patches() {
    let types = "struct V { float p : P; }; struct C { float edges[2] : SV_TessFactor; };";
    let hull = "C constants(OutputPatch<V, 2> points) { C c = { points[X].p, 1 }; return c; }
        [domain(\"isoline\")] [partitioning(\"integer\")] [outputtopology(\"line\")] [outputcontrolpoints(2)]
        [patchconstantfunc(\"constants\")]
        V main(InputPatch<V, 2> points, uint id : SV_OutputControlPointID) { return points[id]; }";
    noticed("hs", &format!("{types}{hull}"), ["0", "1"]);
    let domain = "[domain(\"isoline\")]
        float4 main(C c, OutputPatch<V, 2> points, float2 at : SV_DomainLocation) : SV_Position { return X; }";
    noticed("ds", &format!("{types}{domain}"), ["points[1].p * at.x + c.edges[0]", "points[1].p * at.x + c.edges[1]"]);
}

#[test]
fn meshes() {
    let amplification = "struct P { uint n[2]; }; groupshared P p;
        [numthreads(2, 1, 1)] void main(uint id : SV_GroupIndex) { p.n[id] = X; DispatchMesh(1, 1, 1, p); }";
    noticed("as", amplification, ["id", "0"]);
    let mesh = "struct P { uint n; }; struct V { float4 p : SV_Position; };
        [numthreads(3, 1, 1)] [outputtopology(\"triangle\")]
        void main(uint id : SV_GroupIndex, in payload P p, out vertices V v[3], out indices uint3 t[1]) {
            SetMeshOutputCounts(3, 1);
            v[id].p = p.n;
            t[0] = X;
        }";
    noticed("ms", mesh, ["uint3(0, 1, 2)", "uint3(0, 2, 1)"]);
}

#[test]
fn rays() {
    let source = "RaytracingAccelerationStructure scene; RayDesc ray; struct P { float a, b; };
        [shader(\"miss\")] void miss(inout P outer) { P inner = { 1, 2 }; X; outer.a = inner.b; }";
    let trace = |flags, before| format!("{before}; TraceRay(scene, {flags}, 255, 0, 1, 0, ray, inner)");
    noticed("lib", source, [&trace(0, ""), &trace(1, "")]);
    noticed("lib", source, [&trace(0, ""), &trace(0, "inner.a = 3")]);
    let query = "RaytracingAccelerationStructure scene; RayDesc ray;
        float main() : SV_Target {
            RayQuery<0> query;
            query.TraceRayInline(scene, 0, 255, ray);
            while (query.Proceed()) { X; }
            return query.CommittedRayT();
        }";
    noticed("ps", query, ["query.CommitNonOpaqueTriangleHit()", "query.Abort()"]);
}

#[test]
fn exported_functions() {
    noticed("lib", "export float f(float2 a, inout int b) { b += X; return a.y; }", ["1", "2"]);
}

#[test]
fn a_loop_that_never_ends() {
    let source = "RWStructuredBuffer<uint> words;
        [numthreads(1, 1, 1)] void main() { for (uint i = 1; i != 9; i += X) words[i & 1] = i; }";
    noticed("cs", source, ["1", "16"]);
}

#[test]
fn what_is_not_a_shader_is_an_error() {
    assert!(compare(b"DXBC", b"DXBC", None).is_err() && compare(b"", b"", None).is_err());
}
