// A group has 32 KiB of shared memory.
// only: dxil

groupshared float4 Tile[2049];
RWBuffer<float4> Out;

[numthreads(64, 1, 1)] void main(uint thread : SV_GroupIndex) { // error: 32784
    Tile[thread] = thread;
    GroupMemoryBarrierWithGroupSync();
    Out[thread] = Tile[thread ^ 1];
}
