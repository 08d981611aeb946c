// An intrinsic of literals is computed in double precision, and a whole power of a negative constant has a sign.
// out: 0xe8584caa 0x3ffbb67a 0x54442d18 0x400921fb 0x54442d18 0x400921fb -27.0 0.25 -0.5 0x40400000 -1

RWStructuredBuffer<uint> Out : register(u0);

template <uint Bits> uint same() { return Bits; }
static const float minusTwo = -2;

[numthreads(1, 1, 1)]
void main() {
    double root = sqrt(3.0), half_turn = acos(-1.0), sum = 2.0 * radians(90.0);
    asuint(root, Out[0], Out[1]);
    asuint(half_turn, Out[2], Out[3]);
    asuint(sum, Out[4], Out[5]);
    Out[6] = asuint(pow(-3.0f, 3.0f));
    Out[7] = asuint(pow(minusTwo, -2));
    Out[8] = asuint(pow(minusTwo, -1));
    Out[9] = same<asuint(3.0f)>();
    Out[10] = asint(0xffffffffu);
}
