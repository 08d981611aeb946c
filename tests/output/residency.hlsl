// Each target asks whether what was sampled is mapped. The flag is that of tiled resources.
// shaders: ps
// spirv has: OpImageSparseSampleImplicitLod
// spirv has: MinLod
// spirv has: OpImageSparseTexelsResident
// part SFI0: 0x100 0

Texture2D Tiles;
SamplerState Linear;

float4 main(float2 uv : UV) : SV_Target {
    uint status;
    float4 color = Tiles.Sample(Linear, uv, 0, 1.5, status);
    return CheckAccessFullyMapped(status) ? color : 0;
}
