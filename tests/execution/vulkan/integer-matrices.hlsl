// SPIR-V has no matrices of integers, so a column-major one is an array of columns, read and written across.
// spirv args: -fvk-use-dx-layout
// in: 1 2 3 4 5 6  1
// out: 10 2 30 4 50 6  1

struct Record {
    int2x3 values;
    uint row;
};
StructuredBuffer<Record> In : register(t0);
RWStructuredBuffer<Record> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Out[0] = In[0];
    Out[0].values[1 - In[0].row] = In[0].values[1 - In[0].row] * 10;
}
