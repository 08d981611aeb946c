// Vectors, matrices, arrays and constant tables can be read and written at indices known only at run time.
// in: 2 1
// out: 30 99 6 77 4 13 5 50

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

static const uint primes[] = {2, 3, 5, 7, 11, 13};
struct Bag { uint2 items[3]; };

[numthreads(1, 1, 1)]
void main() {
    uint i = In[0], j = In[1];
    uint4 v = {10, 20, 30, 40};
    Out[0] = v[i];
    v[j] = 99;
    Out[1] = v.y;
    uint2x3 m = {1, 2, 3, 4, 5, 6};
    Out[2] = m[j][i];
    m[j - 1][i] = 77;
    Out[3] = m._13;
    Out[4] = m[j].x;
    Out[5] = primes[2 * i + j];
    Bag bags[2] = (Bag[2])5;
    Bag before = bags[j];
    bags[j].items[i][j] = 50;
    Out[6] = before.items[i].y;
    Out[7] = bags[1].items[2].y;
}
