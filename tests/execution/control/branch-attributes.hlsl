// Hints to branch or flatten do not change which stores happen.
// in: 1 0
// u0: 0*4
// out: 5 0 7 9

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    [flatten] if (In[0]) Out[0] = 5;
    [flatten] if (In[1]) Out[1] = 6;
    [branch] if (In[1]) Out[2] = 8; else Out[2] = 7;
    [unroll] for (uint i = 0; i < 4; ++i) {
        if (i == In[0]) break;
        Out[3] += 9;
    }
}
