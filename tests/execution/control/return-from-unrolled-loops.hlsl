// A return from a loop inside an unrolled loop skips the rest of both, and still copies inout arguments back.
// in: 3 12 50
// out: 43 1012 0 3012

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

uint factor(uint product, inout uint work) {
    [unroll] for (uint a = 1; a <= 4; ++a) {
        [loop] for (uint b = 1; b <= In[0]; ++b) {
            ++work;
            if (a * b == product) return a * 10 + b;
        }
        if (a == 1 || (a > 2 && product > 20)) work += 1000;
    }
    return 0;
}

[numthreads(1, 1, 1)]
void main() {
    for (uint i = 0; i < 2; ++i) {
        uint work = 0;
        Out[2 * i] = factor(In[1 + i], work);
        Out[2 * i + 1] = work;
    }
}
