// Reductions, prefixes and reads across four lanes.
// spirv args: -fspv-target-env=vulkan1.1
// in: 3 5 6 2
// out: 16 180 2 6 7 2 3 6 1 0 2 0xd  0 3 8 14  1 3 15 90  0 1 2 2

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    uint x = In[lane];
    uint shared_results[] = {
        WaveActiveSum(x), WaveActiveProduct(x), WaveActiveMin(x), WaveActiveMax(x), WaveActiveBitOr(x),
        WaveActiveBitXor(x), WaveReadLaneFirst(x), WaveReadLaneAt(x, 2), WaveActiveAnyTrue(x == 6),
        WaveActiveAllEqual(x), WaveActiveCountBits(x > 3), WaveActiveBallot(x != 5).x,
    };
    Out[12 + lane] = WavePrefixSum(x);
    Out[16 + lane] = WavePrefixProduct(x);
    Out[20 + lane] = WavePrefixCountBits(x % 2 == 1);
    if (WaveIsFirstLane()) {
        for (uint i = 0; i < 12; ++i) Out[i] = shared_results[i];
    }
}
