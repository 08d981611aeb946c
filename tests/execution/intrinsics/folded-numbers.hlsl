// The arguments are variables, so that the optimiser computes these and not the checker.
// out: -1.5 2.5 10.0 -3.0 -2.0 -2.0 0.5 -1.0 3.0 0.15625 2.0 0.5 2.0
//   ~0.479426 ~0.877583 ~0.546302 ~1.047198 ~0.463648 ~0.521095 ~1.127626 ~0.462117 ~1.648721 ~-0.693147 ~2.944197
// out u1: 0 1 1 0  7 3 4 0xffffffff 5 -1  0x3ff80000

RWStructuredBuffer<float> Floats : register(u0);
RWStructuredBuffer<uint> Words : register(u1);

[numthreads(1, 1, 1)]
void main() {
    float h = 0.5, n = -2.5, four = 4;
    float floats[] = {
        (n - 3) % 2, abs(n), mad(four, 2, 2), floor(n), ceil(n), trunc(n), frac(n), sign(n), lerp(2, 6, h * h),
        smoothstep(0, four, 1), sqrt(four), rsqrt(four), log2(four),
        sin(h), cos(h), tan(h), acos(h), atan(h), sinh(h), cosh(h), tanh(h), exp(h), log(h), atan2(h, n),
    };
    for (uint i = 0; i < 24; i++) Floats[i] = floats[i];

    int seven = -7;
    uint bits = 0x70, infinity = 0x7f800000, low, high;
    asuint(fma(double(h), double(four), double(-h)), low, high);
    uint words[] = {
        isnan(h), isinf(asfloat(infinity)), isfinite(h), isfinite(asfloat(infinity)),
        abs(seven), countbits(bits), firstbitlow(bits), firstbitlow(bits & 1), clamp(bits, 2u, 5u), sign(seven), high,
    };
    for (uint j = 0; j < 11; j++) Words[j] = words[j];
}
