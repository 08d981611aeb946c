// Storage images are read, written and updated in place, with declared access and formats.
// u0: texture rgba8 2x1
// u1: texture r32f 2x1 0.0 1.0
// u2: layers rgba32u 1x1x2 1 2 3 4 5 6 7 8
// out: 0xff00ff00 0xff0000ff
// out u2: 1 2 3 4 15 16 17 18

[[hlslc::access("writeonly")]] [[vk::image_format("rgba8")]] RWTexture2D<unorm float4> Colors : register(u0);
[[hlslc::access("readonly")]] RWTexture2D<float> Heat : register(u1);
RWTexture2DArray<uint4> Counts : register(u2);

[numthreads(2, 1, 1)]
void main(uint2 id : SV_DispatchThreadID) {
    Colors[id] = float4(Heat[id], 1 - Heat[id], 0, 1);
    if (id.x == 1) Counts[uint3(0, 0, 1)] += 10;
}
