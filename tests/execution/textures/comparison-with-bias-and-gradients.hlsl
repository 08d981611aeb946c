// Shader Model 6.8 compares at a biased level, or at one from gradients. Only the last level passes.
// shaders: vs=vertex ps=pixel
// model: 6.8
// draw: 3
// t0: texture depth 4x4/3 0.25*16 0.5*4 0.75
// s0: nearest less
// r0: texture rgba32f 1x1
// out r0: 0.0 1.0 0.0 1.0

Texture2D<float> Depth : register(t0);
SamplerComparisonState Less : register(s0);

float4 vertex(uint id : SV_VertexID) : SV_Position {
    return float4(id == 1 ? 3 : -1, id == 2 ? -3 : 1, 0, 1);
}

float4 pixel(float4 position : SV_Position) : SV_Target {
    float2 uv = position.xy / 2;
    return float4(
        Depth.SampleCmpBias(Less, uv, 0.625, 0),
        Depth.SampleCmpBias(Less, uv, 0.625, 1),
        Depth.SampleCmpGrad(Less, uv, 0.625, float2(0.5, 0), float2(0, 0.5)),
        Depth.SampleCmpGrad(Less, uv, 0.625, float2(1, 0), float2(0, 1))
    );
}
