// both: -T cs_6_0 -fspv-target-env=vulkan1.1
RWBuffer<uint> Out;

[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    uint slot = WavePrefixCountBits(id % 3 == 0);
    if (WaveIsFirstLane())
        Out[slot] = WaveActiveSum(id);
}
