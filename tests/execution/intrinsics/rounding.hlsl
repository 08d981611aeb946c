// Rounding, where halves go to the even neighbour, and the parts of a float.
// in: -2.5 3.5 12.0
// out: -3.0 -2.0 -2.0 4.0 -2.0 0.5 -0.5 -2.0 0.75 4.0 48.0 -1.0 2.5

StructuredBuffer<float> In : register(t0);
RWStructuredBuffer<float> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    float x = In[0], whole, exponent;
    Out[0] = floor(x);
    Out[1] = ceil(x);
    Out[2] = round(x);
    Out[3] = round(In[1]);
    Out[4] = trunc(x);
    Out[5] = frac(x);
    Out[6] = modf(x, whole);
    Out[7] = whole;
    Out[8] = frexp(In[2], exponent);
    Out[9] = exponent;
    Out[10] = ldexp(In[2], 2);
    Out[11] = sign(x);
    Out[12] = abs(x);
}
