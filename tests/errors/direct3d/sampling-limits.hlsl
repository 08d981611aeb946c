// Offsets have the range that hardware encodes.
// only: dxil
// shaders: ps

Texture2D Image;
SamplerState Filter;

float4 main(float2 uv : UV, int2 offset : OFFSET) : SV_Target {
    float4 sum = Image.Sample(Filter, uv, int2(7, -8));
    sum += Image.Gather(Filter, uv, offset);
    sum += Image.Sample(Filter, uv, offset);   // error: texel offset
    return sum;
}
