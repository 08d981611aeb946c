// The forms of mul, on matrices that are not square.
// in: 1.0 2.0 3.0 4.0 5.0 6.0
// out: 14.0 32.0 9.0 12.0 15.0 14.0 32.0 77.0 36.0 32.0 -3.0

StructuredBuffer<float> In : register(t0);
RWStructuredBuffer<float> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    float3 top = float3(In[0], In[1], In[2]), bottom = float3(In[3], In[4], In[5]);
    float2x3 m = float2x3(top, bottom);
    float2 column = mul(m, top);
    float3 row = mul(top.xy, m);
    float2x2 gram = mul(m, transpose(m));
    float results[] = {column, row, gram._11_12_22, (m * m)._m12, mul(top, bottom), determinant((float2x2)m)};
    for (uint i = 0; i < 11; ++i) Out[i] = results[i];
}
