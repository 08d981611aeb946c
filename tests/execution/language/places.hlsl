// What can be assigned to: a component of a swizzle, a matrix's component at run time, and a struct on a condition.
// in: 1 2
// out: 1 2 9  0 0 0 0 0 7  5 6  1 4  3

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);

struct Cell {
    int value;
    bool isSet;
};

[numthreads(1, 1, 1)]
void main() {
    int3 v = {1, 2, 3};
    v.zx[0] = 9;
    int2x3 m = 0;
    m[In[0]][In[1]] = 7;
    Cell a = {5, true}, b = {6, false};
    Cell first = a, second = a;
    if (In[0] == 2) first = b;
    if (In[1] == 2) second = b;
    int calls = 2;
    (void)calls++;
    switch (In[0]) {}
    int results[] = {v, m, first.value, second.value, (int2x1)int2x2(1, 2, 4, 8), calls};
    for (uint i = 0; i < 14; i++) Out[i] = results[i];
}
