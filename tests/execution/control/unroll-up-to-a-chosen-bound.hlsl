// [unroll] needs only the largest of the constants that the bound is chosen from.
// in: 1 0 10 20 30
// out: 30

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    int count = 1;
    if (In[0]) count = In[1] ? 0 : 2;
    uint samples[2] = {0, 0};
    [unroll] for (int i = 0; i < count; i++) samples[i] = In[2 + i];
    Out[0] = samples[0] + samples[1];
}
