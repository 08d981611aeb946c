// A tree reduction through groupshared memory and barriers.
// in: 1 2 3 4 5 6 7 8
// out: 1152

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

groupshared uint partial[256];

[numthreads(256, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    partial[lane] = In[lane % 8];
    for (uint stride = 128; stride > 0; stride >>= 1) {
        GroupMemoryBarrierWithGroupSync();
        if (lane < stride) partial[lane] += partial[lane + stride];
    }
    if (lane == 0) Out[0] = partial[0];
}
