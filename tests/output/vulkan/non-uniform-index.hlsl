// only: spirv
// shaders: ps=main
// spirv has: OpCapability SampledImageArrayNonUniformIndexing
// spirv has: OpCapability RuntimeDescriptorArray
// spirv has: OpExtension "SPV_EXT_descriptor_indexing"

Texture2D Textures[];
SamplerState Point;

float4 main(float2 uv : UV, uint material : MATERIAL) : SV_Target {
    return Textures[NonUniformResourceIndex(material) + 1].Sample(Point, uv);
}
