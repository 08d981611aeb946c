// only: spirv
// model: 6.7
// spirv has: Buffer 2 0 0 2 Rg16f
// spirv has: 2D 2 0 0 2 R64ui
// spirv has: OpCapability Int64ImageEXT
// spirv has: OpCapability StorageImageExtendedFormats
// spirv has: OpCapability StorageImageMultisample
// spirv has: OpCapability ImageMSArray

RWBuffer<min16float2> Halves;
RWTexture2D<uint64_t> Longs;
RWTexture2DMSArray<float> Samples;
[[vk::image_format("rgba8")]] RWTexture1D<float2> Wider;

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    Halves[0] = 1;
    InterlockedAdd(Longs[id.xy], 1);
    Wider[id.x] = Samples.sample[1][id];
}
