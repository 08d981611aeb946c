// Memory that other threads can see is passed to `out`, `inout` and vk::ext_reference without a copy.
// only: spirv
// u0: 0*7
// out: 10 4 1 2 3 4 7

RWStructuredBuffer<uint> Out : register(u0);

groupshared uint cells[4];
groupshared uint total;

[[vk::ext_instruction(234)]] uint atomicAdd([[vk::ext_reference]] uint target, uint scope, uint semantics, uint value);
void add(inout uint target, uint value) { atomicAdd(target, 1, 0, value); }
void addAgain(inout uint target, uint value) { add(target, value); }
void setOwn(out uint all[4], uint thread) { all[thread] = thread + 1; }
void setIf(out uint target, bool condition) {
    if (condition)
        target = 7;
}

[numthreads(4, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    total = 0;
    setOwn(cells, thread);
    GroupMemoryBarrierWithGroupSync();
    addAgain(total, cells[3 - thread]);
    add(Out[1], 1);
    GroupMemoryBarrierWithGroupSync();
    Out[0] = total;
    Out[2 + thread] = cells[thread];
    setIf(Out[6], thread == 1);
}
