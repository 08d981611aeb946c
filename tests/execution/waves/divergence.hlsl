// A wave operation sees only the lanes that are with it, in a branch and before a break.
// spirv args: -fspv-target-env=vulkan1.1
// in: 7 9 7 4
// out: 16 16 16 4  27 27 27 27  2 1 2 1

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    uint key = In[lane];
    if (key % 2 == 1) Out[lane] = WaveActiveSum(key) - 7;
    else Out[lane] = WaveActiveSum(key);
    Out[4 + lane] = WaveActiveSum(key);

    uint alike;
    while (true) {
        if (WaveReadLaneFirst(key) == key) {
            alike = WaveActiveCountBits(true);
            break;
        }
    }
    Out[8 + lane] = alike;
}
