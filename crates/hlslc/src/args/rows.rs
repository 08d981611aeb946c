//! A test of what each row of the flag tables does, in each of its spellings. The command's own flags are tested with it.

use std::io;

use hlslc_container::{Container, Tag};

use super::{Flag, OPTIONS, TABLES, inert, outputs};
use crate::{Compiler, Includes, Options, disassemble, reflect};

/// Flags, and a source that they compile.
type Job = (&'static str, &'static str);

const PIXEL: &str = "
    cbuffer Frame : register(b0) { float2x3 shape; float first; float3 packed; float list[2]; };
    float tint;
    Texture2D Color : register(t0);
    Texture2D Unused : register(t1);
    Texture2D Layers[2];
    SamplerState Smooth : register(s0);
    RWTexture2D<float4> Out : register(u0);
    RWByteAddressBuffer Raw : register(u1);
    float4 main(float2 uv : UV, float idle : IDLE, float4 at : SV_Position) : SV_Target {
        Out[uint2(at.xy)] = mul(uv, shape).xyzz * first + packed.xyzz + list[1] * tint;
        return Color.Sample(Smooth, uv) + Layers[1][uint2(uv)] / at.w + Raw.Load<float2x2>(0)._12;
    }";
const VERTEX: &str = "
    float4 main(uint v : SV_VertexID, uint i : SV_InstanceID, out float a : Z, out float3 b : Y, out float3 c : X) : SV_Position {
        a = 1; b = 2; c = 3;
        return float4(v, i, 0, 1);
    }";
const HEAPS: &str = "
    float4 main(float2 uv : UV) : SV_Target {
        Texture2D color = ResourceDescriptorHeap[0];
        SamplerState smooth = SamplerDescriptorHeap[0];
        RWStructuredBuffer<uint> list = ResourceDescriptorHeap[1];
        return color.Sample(smooth, uv) + list.IncrementCounter();
    }";
const LIBRARY: &str = "
    export float kept(float x) { return x + 1; }
    float plain(float x) { return x + 2; }
    [shader(\"compute\")] [numthreads(1, 1, 1)] void entry() {}";
const PAYLOAD: &str = "
    struct [raypayload] Hit { float t : read(caller) : write(miss); };
    [shader(\"miss\")] void miss(inout Hit hit) { hit.t = 1; }";
const SIGNED: &str = "#define RS \"CBV(b7)\"\nvoid main() {}";
const STORES: &str = "RWBuffer<int> B; void main(int x : X) { if (x) B[0] = 1; }";
const REDEFINES: &str = "#define A 1\n#define A 2\nvoid main() {}";
const SUM: &str =
    "float main(float x : X) : SV_Target { float sum = x * 0; for (int i = 0; i < 2; ++i) sum += 3; return sum; }";

const DXIL: Job = ("-T ps_6_2", PIXEL);
const DEBUG: Job = ("-T ps_6_2 -Zi", PIXEL);
const VULKAN: Job = ("-T ps_6_2 -spirv", PIXEL);
const VULKAN_VERTEX: Job = ("-T vs_6_0 -spirv", VERTEX);
const VULKAN_HEAPS: Job = ("-T ps_6_6 -spirv", HEAPS);
const WARNS: Job = ("-T ps_6_0", REDEFINES);

enum Effect {
    /// The text is in the [`outcome`] only with the flag.
    Adds(&'static str),
    /// The text is there only without it.
    Removes(&'static str),
    /// The job has the opposite flag, and the outcome is as with neither.
    Undoes(&'static str),
    /// The outcome is another one, in a way that other tests check by value.
    Changes,
    Nothing,
}
use Effect::{Adds, Changes, Nothing, Removes, Undoes};

const REFUSAL: &str = "this flag is not supported";

#[rustfmt::skip]
const CASES: &[(&str, Job, Effect)] = &[
    ("-T ps_6_7", DXIL, Adds("!\"ps\", i32 6, i32 7")),
    ("-E other", ("-T ps_6_0", "void main() {} void other() {}"), Adds("define void @other(")),
    ("-spirv", DXIL, Adds("OpEntryPoint Fragment")),
    ("-Od", ("-T ps_6_0 -spirv", SUM), Adds("OpLoopMerge")),
    ("-O3", ("-T ps_6_0 -spirv -Od", SUM), Undoes("-Od")),
    ("-Gis", DXIL, Removes("fmul fast")),
    ("-denorm ftz", DXIL, Adds("\"fp32-denorm-mode\"=\"ftz\"")),
    ("-auto-binding-space 9", VULKAN, Adds("DescriptorSet 9")),
    ("-pack-optimized", ("-T vs_6_0", VERTEX), Changes),
    ("-pack-prefix-stable", ("-T vs_6_0 -pack-optimized", VERTEX), Undoes("-pack-optimized")),
    ("-exports renamed=kept", ("-T lib_6_3", LIBRARY), Adds("?renamed@@")),
    ("-export-shaders-only", ("-T lib_6_3", LIBRARY), Removes("?kept@@")),
    ("-default-linkage external", ("-T lib_6_3", LIBRARY), Adds("?plain@@")),
    ("-time-report", DXIL, Adds(" ms  preprocess")),

    ("-D main=other", DXIL, Adds("'main' is not defined")),
    ("-I headers", ("-T ps_6_0", "#include <main.h>"), Removes("file not found")),
    ("-flegacy-macro-expansion", ("-T ps_6_0", "#define B in\n#define JOIN(a, b) a##b\nvoid JOIN(ma, B)() {}"), Removes("error")),
    ("-ignore-line-directives", ("-T ps_6_0", "#line 70\n#error"), Adds("a.hlsl:2:")),

    ("-HV 2018", ("-T ps_6_0", "#if __HLSL_VERSION == 2018\n#error old\n#endif"), Adds("error: old")),
    ("-enable-16bit-types", ("-T ps_6_2 -spirv", "half main(half x : X) : SV_Target { return x; }"), Adds("OpTypeFloat 16")),
    ("-Zpr", DXIL, Adds("row_major float2x3 shape")),
    ("-Zpc", ("-T ps_6_0 -Zpr", PIXEL), Adds("cannot be used together")),
    ("-Gec", ("-T ps_6_0", "float4 main() : COLOR { return 1; }"), Removes("error")),
    ("-Ges", DXIL, Nothing),
    ("-enable-payload-qualifiers", ("-T lib_6_6", PAYLOAD), Adds("dx.dxrPayloadAnnotations")),
    ("-disable-payload-qualifiers", ("-T lib_6_7", PAYLOAD), Removes("dx.dxrPayloadAnnotations")),

    ("-Wno-macro-redefined", WARNS, Removes("macro redefined")),
    ("-WX", WARNS, Adds("a.hlsl:2:9: error:")),
    ("-no-warnings", WARNS, Removes("macro redefined")),
    ("-ferror-limit=1", ("-T ps_6_0", "#error one\n#error two"), Adds("too many errors")),
    ("-fdiagnostics-show-option", ("-T ps_6_0 -fno-diagnostics-show-option", REDEFINES), Undoes("-fno-diagnostics-show-option")),
    ("-fno-diagnostics-show-option", WARNS, Removes("[-Wmacro-redefined]")),
    ("-encoding ebcdic", WARNS, Adds("expected one of utf8")),
    ("-Qunused-arguments", ("-T ps_6_0 -frobnicate", SUM), Removes("unknown flag")),
    ("-fno-caret-diagnostics", WARNS, Removes("#define A 2")),
    ("-fdiagnostics-format=clang", WARNS, Nothing),
    ("-fdiagnostics-format=json", WARNS, Adds(r#""name":"macro-redefined""#)),

    ("-Zi", VULKAN, Adds("Color.Sample(Smooth, uv)")),
    ("-Zs", DXIL, Adds("PDB has STAT")),
    ("-Fd named.pdb", DEBUG, Adds("PDB is named.pdb")),
    ("-Qembed_debug", DEBUG, Adds("ILDB starts with")),
    ("-Qstrip_debug", DEBUG, Nothing),
    ("-Qsource_in_debug_module", DEBUG, Removes("PDB has SRCI")),
    ("-Qpdb_in_private", DEBUG, Adds("PRIV starts with 77")),
    ("-Zsb", DXIL, Adds("ILDN starts with")),
    ("-Zss", DEBUG, Adds("HASH starts with 1")),
    ("-setprivate headers/main.h", DXIL, Adds("PRIV starts with 118")),
    ("-Qstrip_priv", ("-T ps_6_0 -setprivate headers/main.h", PIXEL), Adds("only one of")),
    ("-setrootsignature headers/main.h", DXIL, Adds("not a container with a root signature")),

    ("-validator-version 1.7", DXIL, Adds("!{i32 1, i32 7}")),
    ("-validator-version 1.4", DXIL, Adds("!{i32 1, void ()* @main, ")),
    ("-validator-version 1.5", ("-T ps_6_6", PIXEL), Adds("needs validator version 1.6")),
    ("-validator-version 1.10", DXIL, Adds("!{i32 1, i32 10}")),
    ("-Gfa", ("-T ps_6_0", STORES), Adds("\"dx.controlflow.hints\", i32 2")),
    ("-Gfp", ("-T ps_6_0", STORES), Adds("\"dx.controlflow.hints\", i32 1")),
    ("-Gfp", ("-T ps_6_0", SUM), Adds(" = phi ")),
    ("-precise-output sv_target", DXIL, Adds("!dx.precise")),
    ("-precise-output SV_Depth", DXIL, Nothing),
    ("-rootsig-define RS", ("-T ps_6_0", SIGNED), Adds("RTS0 starts with 2")),
    ("-force-rootsig-ver rootsig_1_0", ("-T ps_6_0 -rootsig-define RS", SIGNED), Adds("RTS0 starts with 1")),
    ("-Qstrip_reflect", DXIL, Removes("STAT starts with")),
    ("-Qkeep_reflect_in_dxil", ("-T ps_6_0 -Qstrip_reflect", PIXEL), Adds("!\"Smooth\"")),
    ("-Qstrip_reflect_from_dxil", ("-T ps_6_0 -Qkeep_reflect_in_dxil", PIXEL), Undoes("-Qkeep_reflect_in_dxil")),
    ("-Qstrip_rootsignature", ("-T ps_6_0 -rootsig-define RS", SIGNED), Removes("RTS0 starts with")),
    // Bit 8 of the shader's flags says so, bit 4 that it has raw buffers, and bit 33 that resources do not alias.
    ("-all-resources-bound", DXIL, Adds("!{i32 0, i64 272}")),
    ("-res-may-alias", ("-T ps_6_7", PIXEL), Removes("!{i32 0, i64 8589934608}")),
    ("-flegacy-resource-reservation", DXIL, Adds("t2 ")),

    ("-fspv-target-env=vulkan1.3", VULKAN, Adds("Version: 1.6")),
    ("-fspv-extension=SPV_KHR_multiview", ("-T ps_6_0 -spirv", "void main(out uint s : SV_StencilRef) { s = 1; }"), Adds("error")),
    // The matrix is three columns of two floats, the last of which starts at 32.
    ("-fvk-use-dx-layout", VULKAN, Adds("1 Offset 40")),
    ("-fvk-use-gl-layout", VULKAN, Adds("2 Offset 64")),
    ("-fvk-use-scalar-layout", VULKAN, Adds("1 Offset 24")),
    ("-fvk-b-shift 70 0", VULKAN, Adds("Frame: binding 70")),
    ("-fvk-t-shift 70 all", VULKAN, Adds("Color: binding 70")),
    ("-fvk-s-shift 70 0", VULKAN, Adds("Smooth: binding 70")),
    ("-fvk-u-shift 70 0", VULKAN, Adds("Raw: binding 71")),
    ("-fvk-auto-shift-bindings", ("-T ps_6_2 -spirv -fvk-t-shift 70 0", PIXEL), Adds("Layers: binding 72")),
    ("-fvk-bind-register u3 0 70 5", ("-T ps_6_0 -spirv", "RWBuffer<int> B : register(u3); void main() { B[0] = 1; }"), Adds("B: binding 70")),
    ("-fvk-bind-globals 70 5", VULKAN, Adds("$Globals: binding 70")),
    ("-fvk-bind-resource-heap 70 5", VULKAN_HEAPS, Adds("ResourceDescriptorHeap: binding 70")),
    ("-fvk-bind-sampler-heap 70 5", VULKAN_HEAPS, Adds("SamplerDescriptorHeap: binding 70")),
    ("-fvk-bind-counter-heap 70 5", VULKAN_HEAPS, Adds("Binding 70")),
    ("-fvk-stage-io-order=alpha", VULKAN_VERTEX, Changes),
    ("-fvk-invert-y", VULKAN_VERTEX, Adds("OpFNegate")),
    ("-fvk-use-dx-position-w", ("-T ps_6_0 -spirv", "float main(float4 at : SV_Position) : SV_Target { return at.w; }"), Adds("OpFDiv")),
    ("-fvk-support-nonzero-base-instance", VULKAN_VERTEX, Adds("BuiltIn BaseInstance")),
    ("-fvk-support-nonzero-base-vertex", VULKAN_VERTEX, Adds("BuiltIn BaseVertex")),
    ("-fspv-reflect", VULKAN, Adds("UserSemantic \"UV\"")),
    ("-fspv-preserve-bindings", VULKAN, Adds("\"Unused\"")),
    ("-fspv-preserve-interface", VULKAN, Adds("in.var.IDLE")),
    ("-fspv-flatten-resource-arrays", VULKAN, Adds("\"Layers[1]\"")),
    ("-fspv-entrypoint-name=renamed", VULKAN, Adds("\"renamed\"")),
    ("-fspv-enable-maximal-reconvergence", VULKAN, Adds("MaximallyReconvergesKHR")),
    ("-fspv-use-vulkan-memory-model", ("-T ps_6_0 -spirv -fspv-target-env=vulkan1.2", PIXEL), Adds("OpMemoryModel Logical Vulkan")),
    ("-fspv-use-unknown-image-format", VULKAN, Removes("Rgba32f")),
    ("-fspv-infer-image-access", ("-T ps_6_0 -spirv", "RWTexture1D<int> T; void main() { T[0] = 1; }"), Adds("NonReadable")),
    ("-fspv-use-legacy-buffer-matrix-order", VULKAN, Changes),
    ("-fspv-max-id 10", VULKAN, Adds("error")),
    ("-fspv-debug=vulkan", VULKAN, Adds("NonSemantic.Shader.DebugInfo.100")),
    ("-fspv-reduce-load-size", VULKAN, Nothing),
    ("-fspv-use-descriptor-heap", VULKAN_HEAPS, Adds("a heap gives only textures")),
("-fspv-print-all", VULKAN, Adds(REFUSAL)),
    ("-Oconfig=-O", VULKAN, Adds(REFUSAL)),
];

struct OneHeader;

impl Includes for OneHeader {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        if path == "headers/main.h" { Ok(b"void main() {}".into()) } else { Err(io::ErrorKind::NotFound.into()) }
    }
}

/// The messages, the disassembly, each resource's binding and the first byte of some of the container's parts.
fn outcome(flags: &str, source: &str) -> String {
    let compile = |options| Compiler::with_includes(OneHeader).compile("a.hlsl", source, &options);
    let output = match Options::from_args(flags.split(' ')).and_then(compile) {
        Ok(output) => output,
        Err(error) => return error.to_string(),
    };
    let mut text = output.messages + &disassemble(&output.bytes).unwrap();
    let interface = reflect(&output.bytes).map(|json| serde_json::from_str(&json).unwrap());
    let interface: serde_json::Value = interface.unwrap_or_default();
    for resource in interface["resources"].as_array().into_iter().flatten() {
        text += &format!("{}: binding {}\n", resource["name"].as_str().unwrap(), resource["binding"]);
    }
    let container = Container::read(&output.bytes).unwrap_or_default();
    let pdb = output.pdb.as_ref().and_then(|pdb| Container::read_or_unwrap(&pdb.bytes)).unwrap_or_default();
    text.extend(output.pdb.map(|pdb| format!("PDB is {}\n", pdb.name)));
    for name in ["RTS0", "STAT", "HASH", "ILDB", "ILDN", "SRCI", "PRIV"] {
        let tag = Tag(name.as_bytes().try_into().unwrap());
        text.extend(container.part(tag).map(|part| format!("{name} starts with {}\n", part[0])));
        text.extend(pdb.part(tag).map(|_| format!("PDB has {name}\n")));
    }
    text
}

fn rows() -> impl Iterator<Item = &'static Flag> {
    TABLES.iter().flat_map(|table| table.1)
}

/// The row of a flag with its values, and the values.
fn row_of(flag: &str) -> (&'static Flag, &str) {
    let word = flag.split(' ').next().unwrap();
    let (length, row) = OPTIONS.longest_match(&word[1..]).unwrap_or_else(|| panic!("{flag} has no row"));
    (row, &flag[1 + length..])
}

#[test]
fn each_flag_has_its_effect() {
    let mut faults = Vec::new();
    for (flag, (base, source), effect) in CASES {
        let (without, (row, values)) = (outcome(base, source), row_of(flag));
        for name in row.names.split('|') {
            let with = outcome(&format!("{base} -{name}{values}"), source);
            let holds = match effect {
                Adds(text) => with.contains(text) && !without.contains(text),
                Removes(text) => !with.contains(text) && without.contains(text) && !with.contains("error:"),
                Undoes(opposite) => with != without && with == outcome(&base.replace(opposite, ""), source),
                Changes => with != without && !with.contains("error:"),
                Nothing => with == without && !with.contains("error:"),
            };
            faults.extend((!holds).then(|| format!("{base} -{name}{values} gives:\n{with}")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Each spelling of each row, with a number for each value.
fn spellings(rows: &'static [Flag]) -> impl Iterator<Item = String> {
    rows.iter().flat_map(|row| {
        let values = " 1".repeat(row.values.split_whitespace().count());
        row.names.split('|').map(move |name| format!("-{name}{values}").replace("= ", "="))
    })
}

#[test]
fn harmless_flags_change_nothing_and_the_rest_are_refused() {
    let plain = outcome("-T ps_6_0", SUM);
    for flag in spellings(inert::HARMLESS) {
        assert_eq!(outcome(&format!("{flag} -T ps_6_0"), SUM), plain, "{flag}");
    }
    for flag in spellings(inert::REFUSED) {
        assert!(outcome(&format!("{flag} -T ps_6_0"), SUM).ends_with(REFUSAL), "{flag}");
    }
}

#[test]
fn every_row_has_a_case() {
    let inert = inert::HARMLESS.iter().chain(inert::REFUSED);
    let tested: Vec<_> = CASES.iter().map(|case| row_of(case.0).0).chain(inert).map(|row| row.names).collect();
    let untested: Vec<_> = rows().map(|row| row.names).filter(|names| !tested.contains(names)).collect();
    assert!(untested.is_empty(), "{untested:?}");
}

#[test]
fn the_manual_says_which_flags_are_refused() {
    let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/command-line.md")).unwrap();
    let table =
        manual.lines().filter(|line| ["| Work", "| Accepted", "| Refused"].iter().any(|start| line.starts_with(start)));
    let mut count = 0;
    for line in table {
        for flag in line.split('`').skip(1).step_by(2).filter(|flag| !flag.contains('…')) {
            let word = flag.trim_start_matches('-');
            let is_named = |names: &str| {
                names.split('|').any(|name| word == name || (name.ends_with('=') && word.starts_with(name)))
            };
            assert!(
                rows().any(|row| is_named(row.names)) || outputs::FLAGS.iter().any(|row| is_named(row.names)),
                "{flag}"
            );
            let error = Options::from_args([flag, "1"]).err().map(|error| error.to_string());
            assert_eq!(error.is_some_and(|error| error.ends_with(REFUSAL)), line.starts_with("| Refused"), "{flag}");
            count += 1;
        }
    }
    assert!(count > 100);
}
