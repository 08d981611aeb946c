// Traces diffuse paths among spheres.
// dispatch: 16 16
// b0: 6 4 24 0
// out: _*65536

cbuffer Settings : register(b0) { uint samples, bounces, sphereCount; };
RWStructuredBuffer<float4> Out : register(u0);

struct Random {
    uint state;
    float next() {
        state = state * 747796405 + 2891336453;
        uint word = ((state >> ((state >> 28) + 4)) ^ state) * 277803737;
        return ((word >> 22) ^ word) / 4294967296.0;
    }
};

struct Hit { float distance; float3 normal; float3 albedo; };

float4 sphere(uint index) {
    return index == 0 ? float4(0, -101, 5, 100) : float4(index % 6 - 2.5, -0.6, 3 + index / 6, 0.4);
}

bool trace(float3 origin, float3 direction, out Hit hit) {
    hit = (Hit)0;
    hit.distance = 1e9;
    for (uint i = 0; i < sphereCount; ++i) {
        float4 ball = sphere(i);
        float3 offset = origin - ball.xyz;
        float along = dot(offset, direction), gap = along * along - dot(offset, offset) + ball.w * ball.w;
        if (gap < 0) continue;
        float distance = -along - sqrt(gap);
        if (distance > 0.01 && distance < hit.distance) {
            hit.distance = distance;
            hit.normal = (offset + distance * direction) / ball.w;
            hit.albedo = 0.5 + 0.4 * frac(i * float3(0.25, 0.375, 0.625));
        }
    }
    return hit.distance < 1e9;
}

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID) {
    Random random = {pixel.y * 128 + pixel.x};
    float3 total = 0;
    for (uint s = 0; s < samples; ++s) {
        float3 origin = 0, direction = normalize(float3((pixel + random.next()) / 64 - 1, 1.5)), carried = 1;
        for (uint bounce = 0; bounce < bounces; ++bounce) {
            Hit hit;
            if (!trace(origin, direction, hit)) {
                total += carried * lerp(1, float3(0.4, 0.6, 1), saturate(direction.y));
                break;
            }
            origin += hit.distance * direction;
            float z = 2 * random.next() - 1, turn = 6.2831853 * random.next();
            direction = normalize(hit.normal + 0.99 * float3(sqrt(1 - z * z) * float2(cos(turn), sin(turn)), z));
            carried *= hit.albedo;
        }
    }
    Out[pixel.y * 128 + pixel.x] = float4(total / samples, 1);
}
