// Variables that trade places in a loop are all read before any is written.
// in: 5 1 2 3
// out: 3 1 2

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    uint a = In[1], b = In[2], c = In[3];
    [loop] for (uint i = 0; i < In[0]; ++i) {
        uint first = a;
        a = b;
        b = c;
        c = first;
    }
    Out[0] = a;
    Out[1] = b;
    Out[2] = c;
}
