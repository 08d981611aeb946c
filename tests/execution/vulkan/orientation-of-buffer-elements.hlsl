// For Vulkan, `row_major` counts in a buffer's template argument.
// only: spirv
// in: 1.0 2.0 3.0 4.0
// out: 2.0

StructuredBuffer<row_major float2x2> In : register(t0);
RWStructuredBuffer<float> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Out[0] = In[0][0][1];
}
