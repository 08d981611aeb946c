// Powers, logarithms and trigonometry.
// in: 0.5 8.0 -1.0
// out: ~0.479426 ~0.877583 ~0.546302 ~0.523599 ~1.047198 ~0.463648 ~2.677945 ~-2.356194
//   ~0.521095 ~1.127626 ~0.462117 ~1.648721 ~256 ~2.079442 ~3 ~0.903090 ~2.828427 ~2.828427 ~0.353553
//   ~28.647890 ~0.139626 ~0.479426 ~0.877583

StructuredBuffer<float> In : register(t0);
RWStructuredBuffer<float> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    float x = In[0], y = In[1], z = In[2], sine, cosine;
    sincos(x, sine, cosine);
    float results[] = {
        sin(x), cos(x), tan(x), asin(x), acos(x), atan(x), atan2(x, z), atan2(z, z),
        sinh(x), cosh(x), tanh(x), exp(x), exp2(y), log(y), log2(y), log10(y), pow(y, x), sqrt(y), rsqrt(y),
        degrees(x), radians(y), sine, cosine,
    };
    for (uint i = 0; i < 23; ++i) Out[i] = results[i];
}
