// Each inout parameter is a copy, even of a variable that the callee can reach another way.
// in: 3
// out: 3 4 3 13

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

static uint total;

uint bumpBoth(inout uint a, inout uint b) {
    ++a;
    uint before = b;
    ++b;
    return before;
}

uint addThenPeek(inout uint x) {
    x += 10;
    return total;
}

[numthreads(1, 1, 1)]
void main() {
    uint n = In[0];
    Out[0] = bumpBoth(n, n);
    Out[1] = n;
    total = In[0];
    Out[2] = addThenPeek(total);
    Out[3] = total;
}
