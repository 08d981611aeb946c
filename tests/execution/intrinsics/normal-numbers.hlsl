// Zero, denormals, infinities and NaNs are not normal. The converter for DXIL lacks this operation.
// only: spirv
// in: -1.5 0x00800000 0 0x007fffff 0x7f800000 0x7fc00000
// out: 1 1 0 0 0 0

StructuredBuffer<float> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(6, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    Out[thread] = isnormal(In[thread]);
}
