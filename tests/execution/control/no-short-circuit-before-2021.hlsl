// Before HLSL 2021, those operators evaluate every operand, and work on vectors.
// args: -HV 2018
// in: 1 0
// out: 0 1 2 5 8

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

static uint calls = 0;
bool count() { return ++calls > 0; }

[numthreads(1, 1, 1)]
void main() {
    bool yes = In[0], no = In[1];
    Out[0] = no && count();
    Out[1] = yes || count();
    Out[2] = calls;
    uint2 chosen = (bool2(yes, no) && yes) ? uint2(5, 6) : uint2(7, 8);
    Out[3] = chosen.x;
    Out[4] = chosen.y;
}
