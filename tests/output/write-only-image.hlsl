// The wgpu project's naga reads a write-only rgba8 image as write-only, and no WithoutFormat capability is needed.
// naga has: texture_storage_2d<rgba8unorm,write>
// spirv has: OpDecorate %Colors NonReadable
// spirv lacks: WithoutFormat
// spirv lacks: Kernel

[[hlslc::access("writeonly")]] [[vk::image_format("rgba8")]] RWTexture2D<float4> Colors;

[numthreads(8, 8, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    Colors[id.xy] = float4(1, 0, 0, 1);
}
