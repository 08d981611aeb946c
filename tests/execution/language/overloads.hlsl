// The overload that needs the least conversion is chosen, among those that the scope shows.
// in: 1
// out: 1 2 3 4 5 3 6 7

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

uint kind(int x) { return 1; }
uint kind(uint x) { return 2; }
uint kind(float x) { return 3; }
uint kind(float3 x) { return 4; }
uint kind(bool x) { return 5; }
uint later(uint x);

namespace outer {
uint kind(int x) { return 6; }
namespace inner {
uint ask() { return kind(1.5); }
}
}

[numthreads(1, 1, 1)]
void main() {
    uint u = In[0];
    Out[0] = kind((int)u);
    Out[1] = kind(u + 1);
    Out[2] = kind(u * 0.5f);
    Out[3] = kind(int3(u, u, u));
    Out[4] = kind(u > 0);
    Out[5] = kind(sqrt(u));
    Out[6] = outer::inner::ask();
    Out[7] = later(u);
}

uint later(uint x) { return x + 6; }
