// Each kind of loop, with break and continue, and a count that is known only at run time.
// in: 10
// out: 25 4 1 55 6

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    uint n = In[0], odd = 0;
    for (uint i = 0; i < n; ++i) {
        if (i % 2 == 0) continue;
        odd += i;
    }
    Out[0] = odd;

    uint root = 0;
    while (true) {
        if (root * root > n) break;
        ++root;
    }
    Out[1] = root;

    uint passes = 0;
    do {
        ++passes;
        if (n == 10) continue;
        passes = 100;
    } while (passes > n);
    Out[2] = passes;

    uint a = 0, b = 1;
    [loop] for (uint k = n; k != 0; --k) {
        uint next = a + b;
        a = b;
        b = next;
    }
    Out[3] = a;

    uint steps = 0;
    for (uint v = n; v != 1; v = v % 2 ? 3 * v + 1 : v / 2) ++steps;
    Out[4] = steps;
}
