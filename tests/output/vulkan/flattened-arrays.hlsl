// Each element has its own binding, and a varying index chooses among them.
// only: spirv
// shaders: ps=main
// args: -fspv-flatten-resource-arrays
// spirv has: OpDecorate %Layers_1__0_ Binding 2
// spirv has: OpDecorate %Point Binding 4
// spirv has: OpSwitch

Texture2D Layers[2][2];
SamplerState Point;

float4 main(float2 uv : UV, uint layer : LAYER) : SV_Target {
    return Layers[layer][0].SampleLevel(Point, uv, 0);
}
