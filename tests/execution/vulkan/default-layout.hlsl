// Without a layout flag, a structured buffer follows std430, relaxed for vectors.
// only: spirv
// in: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23
// out: 1 8 12

struct Item { uint first; uint3 relaxed; uint2 pair; uint3 aligned; };

StructuredBuffer<Item> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Out[0] = In[0].relaxed.x;
    Out[1] = In[0].aligned.x;
    Out[2] = In[1].first;
}
