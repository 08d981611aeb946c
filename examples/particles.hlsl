// Particles spiral into three vortices and leave trails. Each thread follows one particle.
//
//     hlslc -T cs_6_0 -Fo particles.dxil examples/particles.hlsl

// Pixels are packed as RGBA bytes, so that an atomic can keep the brightest trail whichever thread comes first.
RWTexture2D<uint> Picture : register(u0);

struct Particle {
    float2 position;
    float2 velocity;

    void advance(float2 wind, float time) {
        velocity = lerp(velocity, wind, 12 * time);
        position += velocity * time;
    }
};

// Each has a place and a spin.
static const float3 vortices[] = {{-0.45, 0.3, 1}, {0.5, 0.25, -0.8}, {0, -0.45, 0.7}};

float2 windAt(float2 position) {
    float2 wind = 0;
    for (uint i = 0; i < 3; ++i) {
        float2 away = position - vortices[i].xy;
        wind += (float2(-away.y, away.x) * vortices[i].z - 0.45 * away) * 0.3 / (dot(away, away) + 0.06);
    }
    return wind;
}

uint pack(float3 color) {
    uint3 bytes = uint3(saturate(color) * 255) << uint3(0, 8, 16);
    return bytes.r | bytes.g | bytes.b | 0xff000000;
}

[numthreads(64, 1, 1)]
void main(uint index : SV_DispatchThreadID) {
    uint2 size;
    Picture.GetDimensions(size.x, size.y);
    Particle particle = {frac(index * float2(0.7548777, 0.5698403)) * 2 - 1, 0, 0};
    const uint steps = 120;
    for (uint step = 0; step < steps; ++step) {
        particle.advance(windAt(particle.position), 0.005);
        float3 tint = lerp(float3(0.2, 0.6, 1), float3(1, 0.6, 0.3), saturate(length(particle.velocity) - 0.1));
        if (all(abs(particle.position) < 1)) {
            InterlockedMax(Picture[uint2((0.5 + 0.5 * particle.position) * size)], pack(tint * step / steps));
        }
    }
}
