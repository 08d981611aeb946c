// Votes in a wave and in a quad, and a lane's place in its wave.
// model: 6.7
// spirv args: -fspv-target-env=vulkan1.1
// in: 7 6 14 15
// out: 6 1 0 1 0 1 0 1  0 1 2 3

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    uint x = In[lane], size = WaveGetLaneCount();
    uint results[] = {
        WaveActiveBitAnd(x), WaveActiveAllTrue(x > 5), WaveActiveAllTrue(x > 6), QuadAll(x > 5), QuadAll(x > 6),
        QuadAny(x > 14), QuadAny(x > 15), size >= 4 && countbits(size) == 1,
    };
    for (uint i = 0; i < 8; ++i) Out[i] = results[i];
    Out[8 + lane] = WaveGetLaneIndex();
}
