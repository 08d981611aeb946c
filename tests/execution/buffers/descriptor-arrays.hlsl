// An array of resources takes an index that differs from lane to lane.
// t0: typed r32u 10
// t0: typed r32u 20
// t0: typed r32u 30
// out: 50 30 40

Buffer<uint> Tables[3] : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(3, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    Out[lane] = Tables[NonUniformResourceIndex((lane + 2) % 3)][0] + Tables[1][0];
}
