// `Barrier` names its memory and its scope with flags.
// only: dxil
// model: 6.8
// out: 2 3 4 1

RWStructuredBuffer<uint> Out : register(u0);
groupshared uint cells[4];

[numthreads(4, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    cells[thread] = thread + 1;
    Barrier(GROUP_SHARED_MEMORY, GROUP_SYNC | GROUP_SCOPE);
    Out[thread] = cells[(thread + 1) % 4];
}
