// The validator refuses a constant zero divisor, so the answer that hardware gives is written instead.
// only: dxil
// in: 5
// out: 0xffffffff 5

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    [unroll] for (uint i = 0; i < 2; i++)
        Out[i] = In[0] / i;
}
