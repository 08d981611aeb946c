// A constant negative base with a whole exponent keeps its sign, also when only inlining makes it a constant.
// out: -8.0 -0.5 16.0 1.0

RWStructuredBuffer<float> Out : register(u0);

float raise(float base, float exponent) {
    return pow(base, exponent);
}

[numthreads(1, 1, 1)]
void main() {
    Out[0] = raise(-2, 3);
    Out[1] = raise(-2, -1);
    Out[2] = raise(-2, 4);
    Out[3] = raise(-2, 0);
}
