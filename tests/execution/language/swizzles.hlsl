// Swizzles compose when read and when written, and apply to scalars and literals.
// in: 1 2 3 4
// out: 4 3 23 2 3 14 3 6

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    uint4 v = uint4(In[0], In[1], In[2], In[3]);
    Out[0] = v.wzyx.yx.y;
    Out[1] = v.bbr.yx.x;
    v.wxz.yx = uint2(20, 10);
    v.zwx.zy += uint2(v.z, 4);
    Out[2] = v.x;
    Out[3] = v.y;
    Out[4] = v.z;
    Out[5] = v.w;
    Out[6] = dot(In[0].xxx, 1.xxx);
    v.yz = v.zy;
    Out[7] = v.yz[In[0]] * v.y;
}
