// For Direct3D, `row_major` means nothing in a buffer's template argument.
// only: dxil
// in: 1.0 2.0 3.0 4.0
// out: 3.0

StructuredBuffer<row_major float2x2> In : register(t0);
RWStructuredBuffer<float> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Out[0] = In[0][0][1];
}
