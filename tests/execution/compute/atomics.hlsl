// Each atomic operation, on buffers, textures and groupshared memory.
// u0: 0 0 0xff 0 0 5 9 0 0 0
// u1: 100 0
// u2: texture r32u 1x1 1
// out: 6 -2 0xf0 0xf 4 77 3 9 10 77
// out u1: 140 3
// out u2: 5

RWStructuredBuffer<int> Out : register(u0);
RWByteAddressBuffer Bytes : register(u1);
RWTexture2D<uint> Image : register(u2);

groupshared uint total;

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    if (lane == 0) total = 6;
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(Out[0], lane);
    InterlockedMin(Out[1], (int)lane - 2);
    InterlockedAnd(Out[2], ~(1 << lane));
    InterlockedOr(Out[3], 1 << lane);
    InterlockedXor(Out[4], lane + 1);
    InterlockedCompareStore(Out[5], 5, 77);
    InterlockedAdd(total, 1);
    InterlockedAdd(Image[uint2(0, 0)], 1);
    Bytes.InterlockedAdd(0, 10);
    Bytes.InterlockedMax(4, lane);
    AllMemoryBarrierWithGroupSync();
    if (lane == 0) {
        int before;
        InterlockedExchange(Out[6], 3, before);
        Out[7] = before;
        Out[8] = total;
        InterlockedCompareExchange(Out[5], 0, 1, before);
        Out[9] = before;
    }
}
