// A member does not straddle a 16-byte row, and packs into the end of an array's or a matrix's last row.
// spirv args: -fvk-use-dx-layout
// b0: 0.0 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0 9.0 10.0 11.0 12.0 13.0 14.0 15.0 16.0 17.0 18.0 19.0 20.0 21.0 22.0 23.0
//   24.0 25.0 26.0 27.0 28.0 29.0 30.0 31.0 32.0 33.0 34.0 35.0 36.0 37.0 38.0 39.0 40.0 41.0 42.0 43.0
// out: 4.0 12.0 13.0 25.0 26.0 34.0 35.0 41.0 42.0

RWStructuredBuffer<float> Out : register(u0);

cbuffer Packed : register(b0) {
    float3 direction;
    float2 offset;
    float weights[2];
    float3 afterArray;
    float2x3 byColumn;
    float2 afterColumns;
    row_major float2x3 byRow;
    float afterRows;
    float2x1 columns[2];
    float last;
};

[numthreads(1, 1, 1)]
void main() {
    Out[0] = offset.x;
    Out[1] = weights[(uint)direction.y];
    Out[2] = afterArray.x;
    Out[3] = byColumn[1][2];
    Out[4] = afterColumns.x;
    Out[5] = mul(byRow, float3(0, 0, direction.y)).y;
    Out[6] = afterRows;
    Out[7] = columns[1][1][0];
    Out[8] = last;
}
