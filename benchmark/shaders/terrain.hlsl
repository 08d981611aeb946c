// Marches rays over fractal noise, with matrices between the octaves.
// dispatch: 16 16
// b0: 48 0 0 0
// out: _*65536

cbuffer Settings : register(b0) { uint stepCount; };
RWStructuredBuffer<float4> Out : register(u0);

float lattice(int2 cell) {
    uint hash = cell.x * 374761393u + cell.y * 668265263u;
    hash = (hash ^ (hash >> 13)) * 1274126177u;
    return (hash >> 8) / 16777216.0;
}

float valueNoise(float2 at) {
    int2 cell = int2(floor(at));
    float2 blend = smoothstep(0, 1, frac(at));
    return lerp(lerp(lattice(cell), lattice(cell + int2(1, 0)), blend.x),
                lerp(lattice(cell + int2(0, 1)), lattice(cell + 1), blend.x), blend.y);
}

template <uint Octaves> float height(float2 at) {
    const float2x2 twist = {1.6, -1.2, 1.2, 1.6};
    float sum = 0, weight = 0.5;
    [unroll] for (uint i = 0; i < Octaves; ++i, weight *= 0.5) {
        sum += weight * valueNoise(at);
        at = mul(twist, at);
    }
    return sum;
}

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID) {
    float3 at = float3(0, 2, 0), direction = normalize(float3(pixel / 128.0 - float2(0.5, 1.5), 1));
    for (uint i = 0; i < stepCount; ++i) at += direction * 0.2 * (at.y - height<5>(at.xz));
    float2 slope = float2(height<7>(at.xz + float2(0.1, 0)), height<7>(at.xz + float2(0, 0.1))) - height<7>(at.xz);
    Out[pixel.y * 128 + pixel.x] = float4(normalize(float3(-slope.x, 0.1, -slope.y)), at.y);
}
