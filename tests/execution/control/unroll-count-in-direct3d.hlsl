// [unroll(n)] stops a loop after n iterations if it ends in a test or starts with a short one. Any other runs in full.
// only: dxil
// in: 10 0 1
// out: 4 4 4 4 10 10 10

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    uint count = In[0], never = In[1], one = In[2], i;

    [unroll(4)] for (i = 0; i < count; i++) {}
    Out[0] = i;

    i = 0;
    [unroll(4)] do i++; while (i < count);
    Out[1] = i;

    [unroll(4)] for (i = 0; i < count && In[2]; i++) {}
    Out[2] = i;

    i = 0;
    [unroll(4)] while (true) {
        if (i >= count) break;
        i++;
    }
    Out[3] = i;

    [unroll(4)] for (i = 0; i < count || In[1]; i++) {}
    Out[4] = i;

    [unroll(4)] for (i = 0;; i++) {
        if (never) Out[5] = 0;
        if (i >= count) break;
    }
    Out[5] = i;

    [unroll(4)] for (i = 0; ((((((i * one + never) * one) ^ never) * one) | never) * one + never) * one * one * one * one * one
                             * one * one * one < count; i++) {}
    Out[6] = i;
}
