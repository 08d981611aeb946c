// For Vulkan, [unroll(n)] never cuts a loop short.
// only: spirv
// in: 10
// out: 10 640

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    uint i, sum = 0;
    [unroll(4)] for (i = 0; i < In[0]; i++) {}
    Out[0] = i;
    [unroll(4)] for (i = 0; i < 64; i++) sum += In[0];
    Out[1] = sum;
}
