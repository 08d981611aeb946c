// Before Shader Model 6.3, a 64-bit value moves through a buffer as two words.
// only: dxil
// in: 0xffffffff 1  2 3  4 5
// out: 0 2  3 3  5 5

StructuredBuffer<uint64_t3> In : register(t0);
RWStructuredBuffer<uint64_t3> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Out[0] = In[0] + 1;
}
