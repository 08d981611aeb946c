// Sorts 512 keys in each group.
// dispatch: 256
// out: _*131072

RWStructuredBuffer<uint> Out : register(u0);

static const uint keyCount = 512;
groupshared uint keys[keyCount];

void order(inout uint low, inout uint high) {
    uint least = min(low, high);
    high = max(low, high);
    low = least;
}

[numthreads(keyCount / 2, 1, 1)]
void main(uint group : SV_GroupID, uint lane : SV_GroupIndex) {
    [unroll] for (uint i = 0; i < 2; ++i) keys[2 * lane + i] = reversebits((group * keyCount + 2 * lane + i) * 2654435761u);
    for (uint run = 2; run <= keyCount; run *= 2) {
        for (uint gap = run / 2; gap > 0; gap /= 2) {
            GroupMemoryBarrierWithGroupSync();
            uint first = 2 * lane - (lane & (gap - 1));
            uint a = keys[first], b = keys[first + gap];
            if (first & run) order(b, a);
            else order(a, b);
            keys[first] = a;
            keys[first + gap] = b;
        }
    }
    GroupMemoryBarrierWithGroupSync();
    [unroll] for (uint j = 0; j < 2; ++j) Out[group * keyCount + 2 * lane + j] = keys[2 * lane + j];
}
