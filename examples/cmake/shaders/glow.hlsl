#include "tint.hlsli"

float4 main(float brightness : BRIGHTNESS) : SV_Target {
    return brightness * tint;
}
