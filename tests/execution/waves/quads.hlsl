// Reads across the four lanes of a quad.
// spirv args: -fspv-target-env=vulkan1.1
// in: 1 2 3 4
// out: 2343 1433 4123 3213

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    uint x = In[lane];
    Out[lane] = QuadReadAcrossX(x) * 1000 + QuadReadAcrossY(x) * 100 + QuadReadAcrossDiagonal(x) * 10 + QuadReadLaneAt(x, 2);
}
