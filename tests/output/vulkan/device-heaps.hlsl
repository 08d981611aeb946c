// Each heap is one untyped variable, indexed in steps of the size that the device gives each kind of descriptor.
// only: spirv
// shaders: ps
// model: 6.6
// args: -fspv-use-descriptor-heap -fspv-target-env=vulkan1.3
// spirv has: BuiltIn ResourceHeapEXT
// spirv has: BuiltIn SamplerHeapEXT
// spirv has: ArrayStrideIdEXT
// spirv has: OpUntypedImageTexelPointerEXT
// spirv lacks: DescriptorSet

float4 main(float2 uv : UV, uint index : INDEX) : SV_Target {
    Texture2D color = ResourceDescriptorHeap[NonUniformResourceIndex(index)];
    SamplerState smooth = SamplerDescriptorHeap[2];
    RWTexture2D<uint> counts = ResourceDescriptorHeap[3];
    Buffer<uint> steps = ResourceDescriptorHeap[7];
    InterlockedAdd(counts[uint2(uv)], steps[1]);
    return color.Sample(smooth, uv);
}
