// A store to some components of a groupshared vector or struct leaves those of other threads alone.
// in: 5 6 7 8
// out: 6 7 5 8 50 60 70 80

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

struct Tile { uint4 corners; uint2x2 weights; };
groupshared Tile tile;

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    if (lane == 3) tile.corners.zx = uint2(In[0], In[1]);
    if (lane == 1) tile.corners.yw = uint2(In[2], In[3]);
    tile.weights[lane / 2][lane % 2] = In[lane] * 10;
    GroupMemoryBarrierWithGroupSync();
    Out[lane] = tile.corners[lane];
    Out[4 + lane] = ((uint4)tile.weights)[lane];
}
