struct Held {
    const float2 fixed;
    int plain;
};
const Held constantResult();
const int scalarResult();

void arithmetic(bool b, int i, uint u, int64_t l, half h, float f, double d, min16int m, min16uint mu, min16float mf) {
    TYPE(b + b, int);
    TYPE(-b, int);
    TYPE(!f, bool);
    TYPE(i + u, uint);
    TYPE(i + l, int64_t);
    TYPE(u + f, float);
    TYPE(f * d, double);
    TYPE(h * 2.0, half);
    TYPE(h * i, float);
    TYPE(m + m, min16int);
    TYPE(m + mu, min16uint);
    TYPE(m + i, int);
    TYPE(mf * m, min16float);
    TYPE(mf + f, float);
    TYPE(i << u, int);
    TYPE(u + 1, uint);
    TYPE(b ? i : f, float);
    TYPE(1ll, int64_t);
    TYPE(1ull, uint64_t);
    TYPE(1.0l, double);
}

void shapes(float f, float2 v2, int3 v3, float2x3 m23, float3x4 m34, float3x3 m33) {
    TYPE(v3 * f, float3);
    TYPE(v2 + v3, float2);
    TYPE(v3 < 1, bool3);
    TYPE(m23 * f, float2x3);
    TYPE(m23 + m34, float2x3);
    TYPE(v2.xx + f.xx, float2);
    TYPE(-m23._m00_m12, float2);
    TYPE(mul(v2, m23), float3);
    TYPE(mul(m23, v3), float2);
    TYPE(mul(m23, m34), float2x4);
    TYPE(mul(f, m23), float2x3);
    TYPE(mul(v2, v2), float);
    TYPE(transpose(m23), float3x2);
    TYPE(determinant(m33), float);
    TYPE(max(m23, m34), float2x3);
    TYPE(sign(v2), int2);
    TYPE(isnan(m23), bool2x3);
    TYPE(countbits(uint3(v3)), uint3);
    TYPE(sin(v3), float3);
    TYPE(select(v3 > 0, v3, f), float3);
}

void methods(Texture1D<int2> ramp, Texture2D<unorm float> plane, Texture3D volume, ByteAddressBuffer bytes, SamplerState s) {
    TYPE(ramp.Load(0), int2);
    TYPE(volume.Sample(s, 0), float4);
    TYPE(bytes.Load3(0), uint3);
    TYPE(bytes.Load<double2>(0), double2);
}

static const float3 Constant = 1;
void constness(Held held) {
    TYPE(Constant, const float3);
    TYPE(held.fixed, const float2);
    TYPE(held.plain, int);
    TYPE(constantResult(), const Held);
    TYPE(scalarResult(), int);
}

SAME(vector, float4);
SAME(matrix<int, 2, 3>, int2x3);
SAME(unsigned int, uint);
SAME(unsigned int2, uint2);
SAME(dword, uint);
SAME(Texture2D<>, Texture2D<float4>);
DIFFERENT(float1, float);
DIFFERENT(half, float);
DIFFERENT(const int, int);
