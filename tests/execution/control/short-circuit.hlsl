// From HLSL 2021, the logical and conditional operators evaluate only the operands that they need.
// in: 1 0
// out: 0 1 7 2

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

static uint calls = 0;
bool count() { return ++calls > 0; }

[numthreads(1, 1, 1)]
void main() {
    bool yes = In[0], no = In[1];
    Out[0] = no && count();
    Out[1] = yes || count();
    Out[2] = yes ? 7 : count();
    if (yes && count() && (no || count())) Out[3] = calls;
}
