// Engines find bindings, inputs and outputs by these names and numbers.
// only: spirv
// shaders: ps
// args: -fvk-t-shift 100 2
// spirv has: OpDecorate %Albedo DescriptorSet 2
// spirv has: OpDecorate %Albedo Binding 103
// spirv has: OpDecorate %Nearest Binding 7
// spirv has: OpName %in_var_TEXCOORD1 "in.var.TEXCOORD1"
// spirv has: OpDecorate %in_var_TEXCOORD1 Location 4
// spirv has: OpName %out_var_SV_Target "out.var.SV_Target"

Texture2D Albedo : register(t3, space2);
[[vk::binding(7)]] SamplerState Nearest;

float4 main([[vk::location(4)]] float2 uv : TEXCOORD1) : SV_Target {
    return Albedo.Sample(Nearest, uv);
}
