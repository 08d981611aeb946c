// A constant buffer is read by rows, so a dynamic component or a row of a column-major matrix is a choice among loads.
// only: dxil
// b0: 10 11 12 13  20 21 22 23  1 2 3 0  4 5 6 0  7 0 0 0  8 0 0 0  9 0 0 0
// in: 1 2
// out: 22 3 6 5 9

cbuffer Constants : register(b0) {
    uint4 rows[2];
    column_major uint3x2 tall;
    column_major uint1x3 wide;
};
StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    uint one = In[0], two = In[1];
    Out[0] = rows[one][two];
    uint2 last = tall[two];
    Out[1] = last.x;
    Out[2] = last.y;
    Out[3] = tall[one][one];
    Out[4] = wide[0][two];
}
