//! What `hlslc-reflect` reads back from compiled shaders: every kind of resource, stage and type.

use hlslc::{Compiler, Options};
use hlslc_container::signature::Interpolation;
use hlslc_interface::Stage;
use hlslc_reflect::{EntryPoint, Reflection, StageSettings};
use serde_json::{Value, json};

const SPIRV: &str = "-spirv -fspv-target-env=vulkan1.3";

fn compile(source: &str, flags: &str) -> Vec<u8> {
    let options = Options::from_args(flags.split_whitespace()).unwrap();
    Compiler::new().compile("a.hlsl", source, &options).unwrap().bytes
}

fn read(source: &str, flags: &str) -> Reflection {
    Reflection::read(&compile(source, flags)).unwrap()
}

fn entry(source: &str, flags: &str) -> EntryPoint {
    read(source, flags).entry_points.remove(0)
}

fn document(source: &str, flags: &str) -> Value {
    serde_json::from_str(&read(source, flags).to_json()).unwrap()
}

/// Some keys of each object in a list.
fn table(list: &Value, keys: &str) -> Value {
    let row =
        |object: &Value| keys.split(' ').map(|key| object.pointer(&format!("/{key}")).cloned()).collect::<Value>();
    list.as_array().unwrap().iter().map(row).collect()
}

/// The resource `R` of a pixel shader that evaluates `usage`, without the keys that say where it is bound.
fn resource(declaration: &str, usage: &str, flags: &str) -> Value {
    let source = format!(
        "{declaration}; Texture2D Other; SamplerState Filter;
        uint width() {{ uint w = 0, h = 0, d = 0, n = 0; {usage}; return w; }}
        float4 main() : SV_Target {{ return width(); }}"
    );
    let document = document(&source, &format!("-T ps_6_7 {flags}"));
    let mut found = document["resources"].as_array().unwrap().iter().find(|it| it["name"] == "R").unwrap().clone();
    let placement = ["name", "space", "binding", "registerClass", "layout"];
    found.as_object_mut().unwrap().retain(|key, value| !placement.contains(&key.as_str()) && *value != json!(false));
    found
}

#[test]
fn every_shape_of_texture_reads_back_on_both_targets() {
    for (name, sizes, dimension) in [
        ("Texture1D", "w", "1D"),
        ("Texture1DArray", "w, n", "1DArray"),
        ("Texture2D", "w, h", "2D"),
        ("Texture2DArray", "w, h, n", "2DArray"),
        ("Texture2DMS", "w, h, n", "2DMS"),
        ("Texture2DMSArray", "w, h, d, n", "2DMSArray"),
        ("Texture3D", "w, h, d", "3D"),
        ("TextureCube", "w, h", "Cube"),
        ("TextureCubeArray", "w, h, n", "CubeArray"),
    ] {
        for flags in ["", SPIRV] {
            assert_eq!(
                resource(&format!("{name}<int4> R"), &format!("R.GetDimensions({sizes})"), flags),
                json!({"kind": "texture", "dimension": dimension, "count": 1, "texel": "int4"}),
                "{name} {flags}"
            );
        }
    }
}

#[test]
fn buffers_and_samplers_read_back_on_both_targets() {
    let query = "RayQuery<0> q; q.TraceRayInline(R, 0, 1, (RayDesc)0); w = q.Proceed()";
    for (declaration, usage, expected) in [
        ("Buffer<uint4> R[2][3]", "w = R[1][1][0].x", json!({"kind": "typedBuffer", "count": 6, "texel": "uint4"})),
        ("ByteAddressBuffer R[]", "w = R[1].Load(0)", json!({"kind": "byteAddressBuffer", "count": 0})),
        (
            "globallycoherent RWByteAddressBuffer R",
            "R.Store(0, 1)",
            json!({"kind": "byteAddressBuffer", "count": 1, "writable": true, "globallyCoherent": true}),
        ),
        ("StructuredBuffer<uint2> R", "w = R[0].x", json!({"kind": "structuredBuffer", "count": 1, "size": 8})),
        ("tbuffer R { uint4 a; uint b; }", "w = b", json!({"kind": "textureBuffer", "count": 1, "size": 20})),
        ("SamplerState R", "w = Other.Sample(R, 0).x", json!({"kind": "sampler", "count": 1})),
        ("RaytracingAccelerationStructure R", query, json!({"kind": "accelerationStructure", "count": 1})),
    ] {
        for flags in ["", SPIRV] {
            assert_eq!(resource(declaration, usage, flags), expected, "{declaration} {flags}");
        }
    }
}

#[test]
fn some_resources_belong_to_one_target() {
    for (declaration, usage, flags, key, expected) in [
        ("SamplerComparisonState R", "w = Other.SampleCmp(R, 0, 0)", "", "kind", json!("comparisonSampler")),
        ("RWBuffer<unorm float2> R", "R[0] = 0", "", "normalization", json!("unorm")),
        ("RWBuffer<snorm float> R", "R[0] = 0", "", "normalization", json!("snorm")),
        ("Buffer<min16float3> R", "w = R[0].x", "", "texel", json!("min16float3")),
        ("Buffer<int16_t2> R", "w = R[0].x", "-enable-16bit-types", "texel", json!("int16_t2")),
        ("Texture2DMS<float, 4> R", "w = R.Load(0, 0)", "", "sampleCount", json!(4)),
        ("RasterizerOrderedBuffer<uint> R", "R[0] = 0", "", "rasterizerOrdered", json!(true)),
        (
            "FeedbackTexture2D<SAMPLER_FEEDBACK_MIP_REGION_USED> R",
            "R.WriteSamplerFeedback(Other, Filter, 0)",
            "",
            "kind",
            json!("feedbackTexture"),
        ),
        (
            "[[vk::input_attachment_index(3)]] SubpassInput R",
            "w = R.SubpassLoad().x",
            SPIRV,
            "inputAttachmentIndex",
            json!(3),
        ),
        ("vk::SampledTexture2D<float4> R", "w = R.Sample(0).x", SPIRV, "kind", json!("combinedImageSampler")),
    ] {
        assert_eq!(resource(declaration, usage, flags)[key], expected, "{declaration}");
    }
}

#[test]
fn one_struct_has_two_layouts_in_direct3d() {
    let source = "
        struct Item { float a; float2 b[2]; double c; float2x3 m; uint low : 3; uint high : 5; };
        cbuffer Rows { Item item; float spare; };
        StructuredBuffer<Item> Tight;
        float main() : SV_Target { return item.a + Tight[0].a; }";
    let resources = &document(source, "-T ps_6_0")["resources"];
    let (variables, keys) = (&resources[0]["layout"]["members"], "offset type/arrayStride type/matrixStride");
    assert_eq!(table(variables, "name offset unused"), json!([["item", 0, null], ["spare", 92, true]]));
    assert_eq!(
        table(&variables[0]["type"]["members"], keys),
        json!([[0, null, null], [16, 16, null], [40, null, null], [48, null, 16], [88, null, null]])
    );
    let members = &resources[1]["layout"]["members"];
    assert_eq!(
        table(members, keys),
        json!([[0, null, null], [4, 8, null], [24, null, null], [32, null, 8], [56, null, null]])
    );
    assert_eq!(resources[1]["size"], 64);
    assert_eq!(table(&members[4]["bitFields"], "name firstBit bits"), json!([["low", 0, 3], ["high", 3, 5]]));
}

const TESSELLATION: &str = r#"
    struct Point { float3 at : AT; };
    struct Factors { float edges[2] : SV_TessFactor; };
    Factors factors() { return (Factors)1; }
    [domain("isoline")] [partitioning("fractional_odd")] [outputtopology("line")] [outputcontrolpoints(5)]
    [patchconstantfunc("factors")]
    Point hull(InputPatch<Point, 4> points) { return points[0]; }
    [domain("isoline")] float4 domain(OutputPatch<Point, 5> points, Factors f) : SV_Position { return f.edges[1]; }"#;

const MESHES: &str = r#"
    struct Load { float3 at; };
    struct Vertex { float4 at : SV_Position; };
    groupshared Load load;
    [numthreads(2, 3, 4)] void task() { DispatchMesh(1, 1, 1, load); }
    [numthreads(4, 3, 2)] [outputtopology("line")]
    void mesh(in payload Load given, out vertices Vertex corners[6], out indices uint2 lines[3]) {
        SetMeshOutputCounts(1, 1);
        corners[0].at = given.at.x;
        lines[0] = 0;
    }"#;

const GEOMETRY: &str = "
    struct Vertex { float at : AT; };
    [maxvertexcount(7)] [instance(2)]
    void main(triangle Vertex corners[3], inout PointStream<Vertex> first, inout PointStream<Vertex> second) {
        first.Append(corners[0]);
        second.Append(corners[1]);
    }";

#[test]
fn each_stage_has_its_settings_in_direct3d() {
    let none = StageSettings::default();
    let (domain, partitioning, output_primitive) = (1, 3, 2);
    for (source, flags, expected) in [
        ("[earlydepthstencil] void main() {}", "-T ps_6_0", StageSettings { early_depth_stencil: true, ..none }),
        (
            TESSELLATION,
            "-T hs_6_0 -E hull",
            StageSettings {
                input_control_points: 4,
                output_control_points: 5,
                domain,
                partitioning,
                output_primitive,
                ..none
            },
        ),
        (TESSELLATION, "-T ds_6_0 -E domain", StageSettings { input_control_points: 5, domain, ..none }),
        (
            GEOMETRY,
            "-T gs_6_0",
            StageSettings { input_primitive: 3, output_topology: 1, max_vertices: 7, instances: 2, ..none },
        ),
        (MESHES, "-T as_6_5 -E task", StageSettings { payload_size: 12, ..none }),
        (
            MESHES,
            "-T ms_6_5 -E mesh",
            StageSettings { max_vertices: 6, max_primitives: 3, output_topology: 1, payload_size: 12, ..none },
        ),
    ] {
        assert_eq!(format!("{:?}", entry(source, flags).settings), format!("{expected:?}"), "{flags}");
    }
}

#[test]
fn both_targets_give_stages_threads_and_streams() {
    for target in ["", SPIRV] {
        for (source, flags, stage, threads) in [
            (TESSELLATION, "-T hs_6_0 -E hull", Stage::Hull, None),
            (TESSELLATION, "-T ds_6_0 -E domain", Stage::Domain, None),
            (MESHES, "-T as_6_5 -E task", Stage::Amplification, Some([2, 3, 4])),
            (MESHES, "-T ms_6_5 -E mesh", Stage::Mesh, Some([4, 3, 2])),
        ] {
            let entry = entry(source, &format!("{flags} {target}"));
            assert_eq!((entry.stage, entry.threads), (stage, threads), "{flags} {target}");
        }
        let outputs = entry(GEOMETRY, &format!("-T gs_6_0 {target}")).outputs;
        assert_eq!(Vec::from_iter(outputs.iter().map(|output| output.stream)), [0, 1], "{target}");
    }
}

#[test]
fn a_signature_has_an_entry_for_each_row() {
    let source = "float main(float2 a[2] : A3, float2 b : B, centroid float c : C) : SV_Depth { return a[1].x + b.y; }";
    let entry = entry(source, "-T ps_6_0");
    let rows = entry.inputs.iter().map(|it| (it.name.as_str(), it.index, it.location, it.component, it.used_mask));
    assert_eq!(
        Vec::from_iter(rows),
        [("A", 3, Some(0), 0, 1), ("A", 4, Some(1), 0, 1), ("B", 0, Some(0), 2, 8), ("C", 0, Some(2), 0, 0)]
    );
    assert_eq!(entry.inputs[3].interpolation, Interpolation::LinearCentroid);
    assert_eq!(entry.outputs[0].location, None);
}

#[test]
fn a_line_s_factors_are_its_density_and_its_detail() {
    let factors = entry(TESSELLATION, "-T hs_6_0 -E hull").patch;
    assert_eq!(Vec::from_iter(factors.iter().map(|factor| factor.system_value_code)), [16, 15]);
}

const LIBRARY: &str = r#"
    RWBuffer<float> Unbound;
    RWBuffer<float> Bound : register(u3, space2);
    struct Load { float3 color; };
    export float twice(float x) { return 2 * Unbound[0] * x; }
    [shader("closesthit")] void hit(inout Load load, BuiltInTriangleIntersectionAttributes at) { load.color = Bound[0]; }"#;

#[test]
fn a_library_lists_its_functions_and_what_each_uses() {
    let document = document(LIBRARY, "-T lib_6_3");
    assert_eq!(table(&document["resources"], "name space binding"), json!([["Unbound", null, null], ["Bound", 2, 3]]));
    let mut functions = table(&document["functions"], "name stage resources payloadSize attributeSize");
    functions.as_array_mut().unwrap().sort_by_key(Value::to_string);
    assert_eq!(functions, json!([["hit", "closesthit", [1], 12, 8], ["twice", "library", [0], null, null]]));
}

#[test]
fn specialisation_constants_keep_their_types() {
    let source = "
        [[vk::constant_id(0)]] const bool on = true;
        [[vk::constant_id(1)]] const float scale = 0.5;
        [[vk::constant_id(2)]] const uint count = 4000000000;
        float main() : SV_Target { return on ? scale : count; }";
    assert_eq!(
        table(&document(source, "-T ps_6_0 -spirv")["specializationConstants"], "id type default"),
        json!([[0, "bool", true], [1, "float", 0.5], [2, "uint", 4_000_000_000_u32]])
    );
}

#[test]
fn damage_gives_an_error_or_a_model_but_never_a_panic() {
    for bytes in [compile(LIBRARY, "-T lib_6_3"), compile(GEOMETRY, "-T gs_6_0"), compile(GEOMETRY, "-T gs_6_0 -spirv")]
    {
        let refused = (0..bytes.len()).filter(|&at| {
            let mut damaged = bytes.clone();
            damaged[at] ^= 1 << (at % 8);
            Reflection::read(&damaged).map(|reflection| reflection.to_json()).is_err()
        });
        assert!(refused.count() > 0);
        assert!(Reflection::read(&bytes[..3]).is_err());
    }
}
