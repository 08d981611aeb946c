// The validator's sort is unstable beyond 16 rows, and it compares bytes.
// Ties fall as in dxv for Linux. The older validator breaks them another way, so this takes a model that it lacks.
// model: 6.8
// only: dxil
// shaders: ps
// parts: ISG1

float4 main(float2 a[9] : UV0, float b[9] : UV9, float c[9] : UV18) : SV_Target {
    return float4(a[1], b[2], c[3]);
}
