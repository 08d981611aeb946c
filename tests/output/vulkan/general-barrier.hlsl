// only: spirv
// model: 6.8
// spirv has: OpControlBarrier %uint_2 %uint_2 %uint_264
// spirv has: OpMemoryBarrier %uint_1 %uint_2120

[numthreads(2, 1, 1)]
void main() {
    Barrier(GROUP_SHARED_MEMORY, GROUP_SYNC | GROUP_SCOPE);
    Barrier(UAV_MEMORY, DEVICE_SCOPE);
}
