// Sums the pull of every body on every other, a tile at a time through group memory.
// dispatch: 64
// b0: 4096 0 0 0
// out: _*16384

cbuffer Settings : register(b0) { uint bodyCount; };
RWStructuredBuffer<float4> Out : register(u0);

static const uint tileSize = 64;
groupshared float4 tile[tileSize];

float4 body(uint index) {
    return (index * uint4(37, 101, 211, 13) % 1024) / 1024.0;
}

[numthreads(tileSize, 1, 1)]
void main(uint index : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
    float3 position = body(index).xyz, pull = 0;
    for (uint first = 0; first < bodyCount; first += tileSize) {
        tile[lane] = body(first + lane);
        GroupMemoryBarrierWithGroupSync();
        for (uint i = 0; i < tileSize; ++i) {
            float3 toward = tile[i].xyz - position;
            float inverse = rsqrt(dot(toward, toward) + 0.01);
            pull += toward * (tile[i].w * inverse * inverse * inverse);
        }
        GroupMemoryBarrierWithGroupSync();
    }
    Out[index] = float4(pull, 0);
}
