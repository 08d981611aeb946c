// The pack_matrix pragma that counts is the last before the type is complete.
// b0: 0.0 1.0 2.0 3.0 4.0 5.0 6.0 7.0
// only: dxil
// out: 1.0

RWStructuredBuffer<float> Out : register(u0);

typedef matrix<float, 2, 2
#pragma pack_matrix(row_major)
    > Rows
#pragma pack_matrix(column_major)
    ;

cbuffer Matrices : register(b0) { Rows rows; };

[numthreads(1, 1, 1)]
void main() {
    Out[0] = rows._12;
}
