// Under -HV 2016, a small whole power is a product, so its base may be negative.
// args: -HV 2016
// in: -2.0
// out: -8.0 16.0 0.25 1.0 -2.0 -32.0 -32.0

StructuredBuffer<float> In : register(t0);
RWStructuredBuffer<float> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    float x = In[0];
    Out[0] = pow(x, 3);
    Out[1] = pow(x, 4);
    Out[2] = pow(x, -2);
    Out[3] = pow(x, 0);
    Out[4] = pow(x, 1);
    float2 fifth = pow(x.xx, 5);
    Out[5] = fifth.x;
    Out[6] = fifth.y;
}
