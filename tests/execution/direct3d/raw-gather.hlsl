// A raw gather gives the bits of four texels.
// only: dxil
// model: 6.7
// t0: texture r32u 2x2 1 2 3 4
// s0: nearest
// out: 3 4 2 1

Texture2D<uint> Words : register(t0);
SamplerState Nearest : register(s0);
RWStructuredBuffer<uint4> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Out[0] = Words.GatherRaw(Nearest, 0.5);
}
