// Matrices in a structured buffer are stored by column unless declared otherwise, in any scalar type.
// spirv args: -fvk-use-dx-layout
// in: 1 2 3 4 5 6  1.0 2.0 3.0 4.0 5.0 6.0
// out: 1 3 5 2 4 6 -1 -1 2 4

struct Both {
    int2x3 byColumn;
    row_major float2x3 byRow;
};

StructuredBuffer<Both> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    int2x3 m = In[0].byColumn;
    for (uint i = 0; i < 6; ++i) Out[i] = m[i / 3][i % 3];
    int2 product = mul(m, int3(m._11, 1, -1)) + int2(0, -1);
    Out[6] = product.x;
    Out[7] = product.y;
    Out[8] = In[0].byRow._12;
    Out[9] = In[0].byRow[m._11][0];
}
