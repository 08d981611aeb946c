// A wave operation takes a matrix component by component.
// spirv args: -fspv-target-env=vulkan1.1
// out: 6 4 12 14  2 1 4 4  0 1 0 0  3 2 1 0

RWStructuredBuffer<int> Out : register(u0);

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    int2x2 own = {lane, 1, 2 * lane, lane * lane};
    int results[] = {WaveActiveSum(own), WaveReadLaneAt(own, 2), WaveActiveAllEqual(own)};
    for (uint i = 0; i < 12; i++) Out[i] = results[i];
    Out[12 + lane] = WaveReadLaneAt(lane, 3 - lane);
}
