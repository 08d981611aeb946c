// Minimum-precision types compute small values exactly, and take four bytes in a buffer.
// in: 3 -4
// out: 7.5 -12.0 3.0

StructuredBuffer<min16int> In : register(t0);
RWStructuredBuffer<float> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    min16float scaled = min16float(In[0]) * min16float(2.5);
    Out[0] = scaled;
    Out[1] = In[0] * In[1];
    Out[2] = min16uint(In[0]);
}
