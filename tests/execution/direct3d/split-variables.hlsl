// Static, local and groupshared variables become one array for each field, however the arrays and structs nest.
// in: 1 2
// out: 12 1 21 0 7 42

struct Inner { bool flag; uint2 pair[3]; };
struct Outer { uint tag; Inner inner[2]; };

static const Inner Table[2] = { { false, { 1, 2, 3, 4, 5, 6 } }, { true, { 7, 8, 9, 10, 11, 12 } } };
groupshared Outer Shared[2];
StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    uint one = In[0], two = In[1];
    Out[0] = Table[one].pair[two][one];
    Out[1] = Table[one].flag;

    Outer local[2] = (Outer[2])0;
    local[one].inner[one] = Table[one];
    local[one].inner[0].pair[two].y = 21;
    local[one].tag = 42;
    Out[2] = local[1].inner[one - 1].pair[2].y;
    Out[3] = local[one - 1].inner[1].pair[two].x;

    Shared[one] = local[one];
    GroupMemoryBarrierWithGroupSync();
    Out[4] = Shared[1].inner[one].pair[0].x;
    Out[5] = Shared[one].tag;
}
