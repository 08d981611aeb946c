// Each thread reads what its neighbour wrote before a barrier.
// out: 2 3 4 1  30 40 10 20  400 100 200 300

globallycoherent RWStructuredBuffer<uint> Out : register(u0);
groupshared uint cells[4];

[numthreads(4, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    uint next = (thread + 1) % 4;
    cells[thread] = thread + 1;
    GroupMemoryBarrier();
    GroupMemoryBarrierWithGroupSync();
    Out[thread] = cells[next];
    DeviceMemoryBarrier();
    DeviceMemoryBarrierWithGroupSync();
    Out[4 + thread] = Out[next] * 10;
    AllMemoryBarrier();
    AllMemoryBarrierWithGroupSync();
    Out[8 + thread] = Out[4 + next] * 10;
}
