// The optimiser moves negations, and rewrites tests of differences and of truth values.
// in: 2.0 8.0
// t1: 5 5 3
// out: 6.0 -6.0 10.0 0.0
// out u1: 1 0 1 0 1 6 17 1 0

StructuredBuffer<float> Floats : register(t0);
StructuredBuffer<uint> Words : register(t1);
RWStructuredBuffer<float> Out : register(u0);
RWStructuredBuffer<uint> Truths : register(u1);

[numthreads(1, 1, 1)]
void main() {
    float a = Floats[0], b = Floats[1];
    Out[0] = -a + b;
    Out[1] = a + -b;
    Out[2] = b - -a;
    Out[3] = length(a) - 2;
    uint x = Words[0], y = Words[1], z = Words[2];
    bool same = x - y == 0, other = (x ^ z) == 0;
    uint results[] = {same, other, same == true, same != true, same ^ other, x ^ z, mad(x, z, 2u), sign(x), sign(x - y)};
    for (uint i = 0; i < 9; i++) Truths[i] = results[i];
}
