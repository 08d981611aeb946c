//! What a Direct3D host can learn from a container, and what it cannot.

use hlslc::{Compiler, Options};
use hlslc_container::Container;
use serde_json::{Value, json};

fn compile(source: &str, flags: &str) -> Vec<u8> {
    let options = Options::from_args(flags.split(' ')).unwrap();
    Compiler::new().compile("a.hlsl", source, &options).unwrap().bytes
}

fn reflect(bytes: &[u8]) -> Value {
    serde_json::from_str(&hlslc::reflect(bytes).unwrap()).unwrap()
}

const TEXTURES: &str = "
    Texture2D Unused : register(t0);
    Texture2D Secret;
    cbuffer Frame { float exposure; };
    float4 main(int2 at : AT) : SV_Target { return Secret[at] * exposure; }";

#[test]
fn profiles_before_5_1_keep_the_registers_of_unused_resources() {
    let register = |profile| reflect(&compile(TEXTURES, &format!("-T {profile}")))["resources"][1]["binding"].clone();
    assert_eq!(["ps_4_0", "ps_5_0", "ps_5_1", "ps_6_0", "ps_5_0 -T ps_6_0"].map(register), [1, 1, 0, 0, 0]);
}

#[test]
fn stripping_reflection_removes_the_names_of_resources() {
    let stripped = compile(TEXTURES, "-T ps_6_0 -Qstrip_reflect");
    assert_eq!(reflect(&stripped)["resources"][1]["name"], "");
    assert_eq!(reflect(&compile(TEXTURES, "-T ps_6_0"))["resources"][1]["name"], "Secret");
}

#[test]
fn the_code_can_keep_what_is_stripped() {
    let kept = compile(TEXTURES, "-T ps_6_0 -Qstrip_reflect -Qkeep_reflect_in_dxil");
    assert_eq!(reflect(&kept), reflect(&compile(TEXTURES, "-T ps_6_0")));
}

#[test]
fn the_reflection_parts_alone_give_the_required_features() {
    const DOUBLES_AND_WAVES: u64 = 1 | 1 << 14;
    let source =
        "RWStructuredBuffer<double> Sums; [numthreads(8, 1, 1)] void main() { Sums[0] = WaveActiveSum(Sums[1]); }";
    let parts = Container::read(&compile(source, "-T cs_6_3")).unwrap().reflection_parts();
    assert_eq!(reflect(&parts)["features"], json!(DOUBLES_AND_WAVES));
}

#[test]
fn attributes_of_one_stage_make_entry_points_in_a_library() {
    let source = r#"
        struct Point { float4 position : SV_Position; };
        struct Factors { float edges[2] : SV_TessFactor; };
        [domain("isoline")] Factors factors() { return (Factors)1; }
        #define HULL [domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(2)]
        HULL [patchconstantfunc("factors")] Point first(InputPatch<Point, 2> patch) { return patch[0]; }
        HULL [patchconstantfunc("factors")] Point last(InputPatch<Point, 2> patch) { return patch[1]; }
        [earlydepthstencil] float4 shade() : SV_Target { return 1; }"#;
    let listing = hlslc::disassemble(&compile(source, "-T lib_6_3")).unwrap();
    let defined: Vec<&str> = listing.lines().filter(|line| line.starts_with("define")).collect();
    let count = |name| defined.iter().filter(|line| line.contains(name)).count();
    assert_eq!(["first", "last", "factors", "shade"].map(count), [1; 4], "{defined:?}");
}

#[test]
fn an_array_of_one_constant_buffer_gives_the_data_beside_its_resources() {
    let source = "struct Material { Texture2D albedo; float4 tint; }; ConstantBuffer<Material> Materials[1];
        float4 main() : SV_Target { return Materials[0].tint; }";
    assert_eq!(reflect(&compile(source, "-T ps_6_0"))["resources"][0]["name"], "Materials");
}
