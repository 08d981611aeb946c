// A normalised texel may be read at minimum precision.
// t0: texture rgba8 1x1 0xff0000ff
// out: 1.0 0.0

Texture2D<unorm min16float4> In : register(t0);
RWStructuredBuffer<float2> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Out[0] = In[uint2(0, 0)].rg;
}
