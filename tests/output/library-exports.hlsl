// A library holds several entry points, exported functions and a call that is not inlined.
// shaders: lib
// model: 6.3
// only: dxil
// parts: RDAT DXIL

RWStructuredBuffer<float> Out : register(u0);

[noinline] float halve(float x) { return x / 2; }

export float quarter(float x) { return halve(halve(x)); }

[shader("raygeneration")]
void first() { Out[0] = quarter(Out[1]); }

[shader("compute")]
[numthreads(1, 1, 1)]
void second() { Out[1] = halve(Out[0]); }
