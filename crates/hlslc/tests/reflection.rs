//! The JSON that describes a shader's interface.

use hlslc::{Compiler, Options};
use serde_json::{Value, json};

const SHADER: &str = r#"
    struct Light { float3 direction; row_major float2x3 shape; };
    cbuffer Frame : register(b2, space1) { float time; Light lights[2]; };
    Texture2DArray<float4> Layers[3] : register(t4);
    AppendStructuredBuffer<uint2> Hits : register(u1);
    struct Constants { uint first; float2 scale; };
    [[vk::push_constant]] ConstantBuffer<Constants> Push : register(b0);
    #ifdef __spirv__
    [[vk::constant_id(7)]] const int bias = -3;
    #else
    static const int bias = -3;
    #endif

    float4 pixel(float4 position : SV_Position, float2 uv : TEXCOORD1) : SV_Target2 {
        return position * uv.y;
    }

    [numthreads(8, 4, 2)]
    void main() {
        Hits.Append(time + lights[1].shape[1].z + Layers[Push.first][uint3(0, 0, 0)].x + bias);
    }
"#;

fn reflect(flags: &str) -> Value {
    let options = Options::from_args(flags.split(' ')).unwrap();
    let output = Compiler::new().compile("a.hlsl", SHADER, &options).unwrap();
    serde_json::from_str(&hlslc::reflect(&output.bytes).unwrap()).unwrap()
}

fn resource<'a>(reflection: &'a Value, name: &str) -> &'a Value {
    reflection["resources"].as_array().unwrap().iter().find(|resource| resource["name"] == name).unwrap()
}

fn fields(object: &Value, keys: &str) -> Value {
    keys.split(' ').map(|key| object[key].clone()).collect()
}

#[test]
fn both_targets_give_bindings_layouts_and_thread_counts() {
    for (flags, target) in [("-Tcs_6_0", "dxil"), ("-Tcs_6_0 -spirv -fvk-use-dx-layout", "spirv")] {
        let reflection = reflect(flags);
        assert_eq!(fields(&reflection, "version target"), json!([1, target]));
        assert_eq!(fields(&reflection["entryPoints"][0], "name stage threads"), json!(["main", "compute", [8, 4, 2]]));
        assert_eq!(
            fields(resource(&reflection, "Layers"), "kind dimension binding count"),
            json!(["texture", "2DArray", 4, 3])
        );
        assert_eq!(
            fields(resource(&reflection, "Hits"), "kind size writable hasCounter"),
            json!(["structuredBuffer", 8, true, true])
        );
        let frame = resource(&reflection, "Frame");
        assert_eq!(fields(frame, "kind space binding size"), json!(["constantBuffer", 1, 2, 108]));
        let lights = &frame["layout"]["members"][1];
        assert_eq!(fields(lights, "name offset"), json!(["lights", 16]));
        assert_eq!(fields(&lights["type"], "name dimensions arrayStride"), json!(["Light", [2], 48]));
        assert_eq!(
            lights["type"]["members"][1]["type"],
            json!({"name": "float2x3", "size": 28, "rowMajor": true, "matrixStride": 16})
        );
    }
}

#[test]
fn vulkan_has_push_and_specialisation_constants() {
    let reflection = reflect("-Tcs_6_0 -spirv");
    assert_eq!(reflection["specializationConstants"], json!([{"name": "bias", "id": 7, "type": "int", "default": -3}]));
    assert_eq!(fields(&reflection["pushConstants"][0]["layout"], "name size"), json!(["Constants", 12]));
}

#[test]
fn inputs_and_outputs_have_each_target_s_names() {
    let keys = "name index systemValue location";
    let entry = &reflect("-Tps_6_0 -Epixel")["entryPoints"][0];
    assert_eq!(fields(&entry["inputs"][1], keys), json!(["TEXCOORD", 1, null, 1]));
    assert_eq!(fields(&entry["outputs"][0], keys), json!(["SV_Target", 2, "SV_Target", 2]));
    let entry = &reflect("-Tps_6_0 -Epixel -spirv")["entryPoints"][0];
    assert_eq!(entry["inputs"][0]["systemValue"], "FragCoord");
    assert_eq!(fields(&entry["inputs"][1], keys), json!(["in.var.TEXCOORD1", 0, null, 0]));
}
