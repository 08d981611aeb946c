// A texture and a sampler at one binding are one descriptor.
// only: spirv
// shaders: ps=main
// spirv has: OpTypeSampledImage
// spirv lacks: OpTypeSampler

[[vk::combinedImageSampler]] [[vk::binding(3)]] Texture2D Colors;
[[vk::combinedImageSampler]] [[vk::binding(3)]] SamplerState ColorSampler;

float4 main(float2 uv : UV) : SV_Target {
    return Colors.Sample(ColorSampler, uv) + Colors.Load(0);
}
