// Sixteen-bit members share a word, and 64-bit ones take two.
// model: 6.2
// args: -enable-16bit-types
// b0: 0xfffe3e00 7 0 0x40040000 5 6 0 0
// out: 1.5 -2 7 2.5 5 6

cbuffer Constants : register(b0) {
    half Small;
    int16_t Negative;
    uint Word;
    double Wide;
    uint64_t Long;
};
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    uint results[] = {asuint(float(Small)), int(Negative), Word, asuint(float(Wide)), uint(Long), uint(Long >> 32)};
    for (uint i = 0; i < 6; i++) Out[i] = results[i];
}
