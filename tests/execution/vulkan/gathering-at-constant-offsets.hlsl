// With four constant offsets, each component is the top-left texel of its own footprint, as Vulkan defines it.
// only: spirv
// t0: texture r32u 4x4 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15
// s0: nearest
// out: 5 6 1 8

Texture2D<uint> Grid : register(t0);
SamplerState Nearest : register(s0);
RWStructuredBuffer<uint4> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Out[0] = Grid.GatherRed(Nearest, 0.5, int2(0, 0), int2(1, 0), int2(0, -1), int2(-1, 1));
}
