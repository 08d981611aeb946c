// Sampling at a level, by gradients and with offsets, gathering and comparing.
// t0: texture r32f 2x2/2 1.0 2.0 3.0 4.0 9.0
// t1: cube r32f 1 10.0 11.0 12.0 13.0 14.0 15.0
// t2: texture depth 1x1 0.5
// s0: linear
// s1: nearest wrap
// s2: nearest less
// out: ~2.5 9.0 2.0 9.0 3.0 13.0 3.0 4.0 2.0 1.0 1.0 0.0

Texture2D<float> Flat : register(t0);
TextureCube<float> Sky : register(t1);
Texture2D<float> Depth : register(t2);
SamplerState Linear : register(s0);
SamplerState Wrapping : register(s1);
SamplerComparisonState Less : register(s2);
RWStructuredBuffer<float> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    float results[] = {
        Flat.SampleLevel(Linear, 0.5, 0),
        Flat.SampleLevel(Wrapping, 0.5, 1),
        Flat.SampleLevel(Wrapping, float2(1.75, 0.25), 0),
        Flat.SampleGrad(Wrapping, 0.25, float2(1, 0), float2(0, 1)),
        Flat.SampleLevel(Wrapping, 0.25, 0, int2(0, 1)),
        Sky.SampleLevel(Wrapping, float3(0, -1, 0), 0),
        Flat.GatherRed(Linear, 0.5),
        Depth.SampleCmpLevelZero(Less, 0.5, 0.25),
        Depth.SampleCmpLevelZero(Less, 0.5, 0.75),
    };
    for (uint i = 0; i < 12; ++i) Out[i] = results[i];
}
