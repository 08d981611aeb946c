// Braces mean nothing in an initialiser list, whose items are flattened to scalars.
// in: 1 2 3
// out: 3 7 1 2 3 4 3 2

StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);

struct Pair { int2 xy; float z; };

[numthreads(1, 1, 1)]
void main() {
    int3 v = int3(In[0], In[1], In[2]);
    Pair pairs[] = {v, {7, 8}, 9.5};
    Out[0] = pairs[0].z;
    Out[1] = pairs[1].xy.x;
    int2x2 m = {v.xy, {v.z, 4}};
    for (int i = 0; i < 4; ++i) Out[2 + i] = m[i / 2][i % 2];
    int grid[2][3] = {pairs[0], v.zyx};
    Out[6] = grid[In[0]][0];
    Out[7] = sizeof(pairs) / sizeof(Pair);
}
