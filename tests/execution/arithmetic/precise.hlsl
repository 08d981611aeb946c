// A precise sum is not regrouped.
// in: 1.0
// out: 0.0

StructuredBuffer<float> In : register(t0);
RWStructuredBuffer<float> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    precise float rounded = (In[0] + 100000000.0) - 100000000.0;
    Out[0] = rounded;
}
