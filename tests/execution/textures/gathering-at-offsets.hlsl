// Offsets need not be constants. With four, each component comes from its own corner of its own footprint.
// t0: texture r32u 4x4 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15
// t1: 1 -1
// s0: nearest
// out: 9 11 2 8  6 7 3 2

Texture2D<uint> Grid : register(t0);
StructuredBuffer<int2> Offset : register(t1);
SamplerState Nearest : register(s0);
RWStructuredBuffer<uint4> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Out[0] = Grid.GatherRed(Nearest, 0.5, int2(0, 0), int2(Offset[0].x, 0), int2(0, -1), int2(-1, 1));
    Out[1] = Grid.GatherRed(Nearest, 0.5, Offset[0]);
}
