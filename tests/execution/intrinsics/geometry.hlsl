// Lengths, products, reflection and lighting.
// in: 3.0 -4.0 0.0 1.0
// out: ~5 ~5.830952 ~0.6 ~-0.8 0.0 0.0 3.0 -4.0 3.0 4.0 1.0 ~0.3 ~-0.953939 ~0 1.0 0.5 ~0.25 1.0 1.0 -4.0 0.0 0.0

StructuredBuffer<float> In : register(t0);
RWStructuredBuffer<float> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    float3 ray = float3(In[0], In[1], In[2]), up = float3(In[2], In[3], In[2]);
    float one = In[3];
    float results[] = {
        length(ray), distance(ray, up), normalize(ray).xy, cross(ray, up), dot(ray, up), reflect(ray, up).xy,
        faceforward(up, ray, up).y, refract(normalize(ray), up, 0.5).xy, refract(normalize(ray), up, 2.0).x,
        lit(one / 2, one / 2, 2), dst(float4(ray, 1), float4(up, 0)),
    };
    for (uint i = 0; i < 22; ++i) Out[i] = results[i];
}
