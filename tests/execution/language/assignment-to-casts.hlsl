// A cast that only keeps some of a variable's numbers can be assigned to.
// in: 7
// out: 7 8 3  9 10 6  7 7 0  7 1 5 4  0 11 0

StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);

struct Three { int a; int2 b; };
struct Two { int first, second; };
void set(out int2x2 m) { m = int2x2(In[0], 8, 9, 10); }

[numthreads(1, 1, 1)]
void main() {
    int2x3 wide = {1, 2, 3, 4, 5, 6};
    set((int2x2)wide);

    int list[3] = {0, 0, 0}, pair[2] = {In[0], In[0]};
    (int[2])list = pair;

    int4x4 large = 1;
    large[1].w = 4;
    ((int3x3)large)[1].xz = int2(In[0], 5);

    Three three = (Three)0;
    ((Two)three).second += In[0] + 4;

    int results[] = {wide, list, large[1], three};
    for (uint i = 0; i < 16; ++i) Out[i] = results[i];
}
