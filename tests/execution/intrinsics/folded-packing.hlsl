// The arguments are variables, so that the optimiser computes these and not the checker.
// model: 6.6
// out: 1.5 0x40000000 0x20c 0x0c 0x00ff2c01 0x0000ff01 4 3 1

RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    uint half15 = 0x3e00, low = 0, high = 0x40000000, bytes = 0x0001ff02, weights = 0x00030201;
    int4 wide = {1, 300, -1, 0};
    uint results[] = {
        asuint(f16tof32(half15)), asuint(float(asdouble(low, high))),
        dot4add_u8packed(bytes, weights, 9u), dot4add_i8packed(bytes, weights, 9),
        uint(pack_u8(wide)), uint(pack_clamp_u8(wide)),
        // The reference's bytes are 1, 2, 3 and a zero that is skipped. The source's are 0, 0, 2, 2, 2, 2 and 9.
        msad4(weights, uint2(0x02020000, 0x00090202), uint4(0, 1, 0, 0)).xy, msad4(weights, uint2(0x01030202, low), 0).x,
    };
    for (uint i = 0; i < 9; i++) Out[i] = results[i];
}
