// A sample's offset must be constant, so the loop that makes it is unrolled without being asked.
// t0: texture r32f 3x1 1.0 2.0 4.0
// s0: nearest
// out: 124.0

Texture2D<float> Row : register(t0);
SamplerState Nearest : register(s0);
RWStructuredBuffer<float> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    float digits = 0;
    for (int x = -1; x <= 1; ++x) digits = digits * 10 + Row.SampleLevel(Nearest, 0.5, 0, int2(x, 0));
    Out[0] = digits;
}
