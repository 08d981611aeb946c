// `f16`, `f32` and `f64` give a literal's width, and `hlsl::slice` takes part of a vector.
// model: 6.2
// args: -HV 202x -enable-16bit-types
// in: 1.0 2.0 3.0 4.0
// out: 2.0 4.0 8.0 2.5 3.0 4.0 2.0

#include <vector_utils>

StructuredBuffer<float4> In : register(t0);
RWStructuredBuffer<float> Out : register(u0);

[GroupSharedLimit(1024)]
[numthreads(1, 1, 1)]
void main() {
    Out[0] = sizeof(1.5f16);
    Out[1] = sizeof(1.5F32);
    Out[2] = sizeof(1e3f64);
    Out[3] = 1.5f16 + In[0].x;
    float2 last = hlsl::slice<2, 2>(In[0]);
    Out[4] = last.x;
    Out[5] = last.y;
    Out[6] = hlsl::slice<3>(In[0]).y;
}
