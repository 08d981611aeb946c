// Matrices work element by element, in any scalar type, and their elements can be swizzled.
// in: 1 2 3 4
// out: 4 2 3 1 2 1 0 13 2 -2

StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    int2x2 m = int2x2(In[0], In[1], In[2], In[3]);
    m._m00_m11 = m._22_11;
    int4 flat = (int4)m;
    for (uint i = 0; i < 4; ++i) Out[i] = flat[i];
    bool2x2 large = m > 2;
    Out[4] = large[0][0] + large[0][1] + large[1][0];
    Out[5] = any(large);
    Out[6] = all(large);
    m[1] += int2(10, 1);
    Out[7] = m._21;
    Out[8] = ((int1x2)m)._12;
    Out[9] = determinant((float3x3)int3x3(0, 1, 0, 2, 0, 0, 0, 0, In[0]));
}
