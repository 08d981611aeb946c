// Lanes with equal keys form a partition, and each gets the prefix of its own. The test device lacks the Vulkan extension.
// model: 6.5
// only: dxil
// in: 7 6 3 5
// out: 0xd 2 0xd 0xd  0 0 7 10  1 1 7 21  -1 -1 7 3  0 0 7 7  0 0 7 4  0 0 1 1

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    uint x = In[lane];
    uint4 partition = WaveMatch(x % 2);
    Out[lane] = partition.x;
    Out[4 + lane] = WaveMultiPrefixSum(x, partition);
    Out[8 + lane] = WaveMultiPrefixProduct(x, partition);
    Out[12 + lane] = WaveMultiPrefixBitAnd(x, partition);
    Out[16 + lane] = WaveMultiPrefixBitOr(x, partition);
    Out[20 + lane] = WaveMultiPrefixBitXor(x, partition);
    Out[24 + lane] = WaveMultiPrefixCountBits(x > 4, partition);
}
