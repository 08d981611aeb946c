// The dispatch, group and thread numbers of a dispatch with two groups in each of two dimensions.
// dispatch: 2 2 1
// out: 0 11 1000 1011 100 111 1100 1111

RWStructuredBuffer<uint> Out : register(u0);

[numthreads(2, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, uint2 group : SV_GroupID, uint local : SV_GroupThreadID, uint index : SV_GroupIndex) {
    Out[id.y * 4 + id.x] = group.x * 1000 + group.y * 100 + local * 10 + index;
}
