// A search that finds nothing, after passing both a `continue` and an early return.
// in: 3 7 1 2
// out: 1.0 0.5

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<float> Out : register(u0);

float shade(uint skipped, uint wanted) {
    for (uint i = 0; i < In[0]; i++) {
        if (In[1 + i] == skipped)
            continue;
        uint found = 0;
        if (i > 0)
            found = In[i];
        if (found == wanted)
            return 0.5;
    }
    return 1.0;
}

[numthreads(2, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    Out[lane] = shade(7, lane == 0 ? 9 : 7);
}
