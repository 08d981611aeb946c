// An image of unknown format that is only written needs only the capability for writing.
// spirv has: OpCapability StorageImageWriteWithoutFormat
// spirv lacks: StorageImageReadWithoutFormat

[[vk::image_format("unknown")]] RWTexture2D<float4> Target;

[numthreads(8, 8, 1)]
void main(uint2 id : SV_DispatchThreadID) {
    Target[id] = 1;
}
