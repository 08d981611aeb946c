// A load sees an earlier store whose index turns out to be the same.
// in: 1 1
// u0: 0*4
// out: 7 7 7 9

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    uint i = In[0], j = In[1];
    Out[i] = 5;
    Out[j] = 7;
    Out[0] = Out[i];
    uint local[3] = {1, 2, 3};
    local[i] = 5;
    local[j] = 7;
    Out[2] = local[i];
    for (uint k = 0; k < 3; ++k) Out[3] = Out[j + 2] + 3;
}
