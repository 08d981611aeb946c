// Branches in a row each run when their own condition holds, whether or not it implies the one before.
// in: 0 1 3 7 9 4294967295
// out: 319 287 15 7 1 193

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(6, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    uint i = In[thread];
    Out[thread] = 1;
    if (i < 8) Out[thread] += 2;
    if (i <= 7) Out[thread] += 4;
    if (i < 4) Out[thread] += 8;
    if (i < 2) Out[thread] += 16;
    if (i == 0) Out[thread] += 32;
    if ((int)i < 0) Out[thread] += 64;
    if ((int)i < 1 && i > 0) Out[thread] += 128;
    if (i < 2) Out[thread] += 256;
}
