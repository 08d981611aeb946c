// Each matrix in a struct loaded from a byte-address buffer has its own orientation, by column if it declares none.
// in: 1.0 2.0 3.0 4.0 5.0 6.0  1.0 2.0 3.0 4.0 5.0 6.0  1.0 2.0 3.0 4.0
// out: 4.0 2.0 6.0 2.0 3.0 5.0 3.0 2.0

ByteAddressBuffer In : register(t0);
RWStructuredBuffer<float> Out : register(u0);

struct Bones {
    column_major float3x2 byColumn;
    row_major float3x2 byRow;
    float2x2 plain;
};

[numthreads(1, 1, 1)]
void main() {
    Bones bones = In.Load<Bones>(0);
    float cells[] = {bones.byColumn._m01_m10_m21, bones.byRow[0][1], bones.byRow._21_31, bones.plain._m01, bones.plain._m10};
    for (uint i = 0; i < 8; ++i) Out[i] = cells[i];
}
