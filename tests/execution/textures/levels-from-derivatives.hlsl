// One pixel spans two texels of the top level, so its level of detail is 1. Each level holds one number.
// shaders: vs=vertex ps=pixel
// model: 6.7
// draw: 3
// t0: texture r32f 4x4/3 1.0*16 2.0*4 3.0
// t1: texture depth 4x4/3 0.25*16 0.5*4 0.75
// s0: nearest
// s1: nearest less
// r0: texture rgba32f 1x1
// r1: texture rgba32f 1x1
// out r0: ~1 ~4 3.0 1.0
// out r1: 1.0 0.0 0.0 1.0

Texture2D<float> Levels : register(t0);
Texture2D<float> Depth : register(t1);
SamplerState Nearest : register(s0);
SamplerComparisonState Less : register(s1);

float4 vertex(uint id : SV_VertexID) : SV_Position {
    return float4(id == 1 ? 3 : -1, id == 2 ? -3 : 1, 0, 1);
}

void pixel(float4 position : SV_Position, out float4 sampled : SV_Target0, out float4 compared : SV_Target1) {
    float2 uv = position.xy / 2;
    sampled = float4(
        Levels.CalculateLevelOfDetail(Nearest, uv),
        Levels.CalculateLevelOfDetailUnclamped(Nearest, uv * 8),
        Levels.SampleBias(Nearest, uv, 1),
        Levels.SampleBias(Nearest, uv, -1)
    );
    compared = float4(
        Depth.SampleCmp(Less, uv, 0.375),
        Depth.SampleCmp(Less, uv, 0.625),
        Depth.SampleCmpLevel(Less, uv, 0.375, 0),
        Depth.SampleCmpLevel(Less, uv, 0.625, 2)
    );
}
