// One step of a particle simulation: a cbuffer, structured buffers, a forward declaration and a loop.
// b0: 3 0.5 2.0 0
// in: 0.0 0.0 0.0 0.0  1.0 0.0 0.0 2.0  9.0 9.0 -2.0 0.0
// out: ~0.125 ~0 ~0.25 ~0  ~0.875 ~1 ~-0.25 ~2  ~8 ~9 ~-2 ~0

struct Particle { float2 position, velocity; };

cbuffer Step : register(b0) {
    uint count;
    float duration;
    float reach;
};
StructuredBuffer<Particle> Before : register(t0);
RWStructuredBuffer<Particle> After : register(u0);

float2 pull(float2 offset);

[numthreads(4, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    if (id.x >= count) return;
    Particle p = Before[id.x];
    for (uint other = 0; other < count; ++other) {
        if (other != id.x) p.velocity += pull(Before[other].position - p.position) * duration;
    }
    p.position += p.velocity * duration;
    After[id.x] = p;
}

float2 pull(float2 offset) {
    return normalize(offset) * saturate(1 - length(offset) / reach);
}
