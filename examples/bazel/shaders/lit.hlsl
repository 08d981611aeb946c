#if MATERIAL == 0
#include "metal.hlsli"
#else
#include "matte.hlsli"
#endif

StructuredBuffer<float3> Lights;

float4 main(float3 normal : NORMAL, float depth : DEPTH) : SV_Target {
    float light = 0;
    for (int index = 0; index <= LIGHTS; index++)
        light += respond(saturate(dot(normal, Lights[index])));
    return floor(light * exp(-FOG * depth) * (STEPS + 1)) / (STEPS + 1);
}
