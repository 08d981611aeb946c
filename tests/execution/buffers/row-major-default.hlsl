// -Zpr and the pack_matrix pragma set the orientation of matrices that declare none.
// args: -Zpr
// b0: 0.0 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0 9.0 10.0 11.0 12.0 13.0 14.0 15.0
// out: 1.0 12.0

RWStructuredBuffer<float> Out : register(u0);

cbuffer Matrices : register(b0) {
    float2x2 byFlag;
#pragma pack_matrix(column_major)
    float2x2 byPragma;
};

[numthreads(1, 1, 1)]
void main() {
    Out[0] = byFlag._12;
    Out[1] = byPragma._12;
}
