// A vertex shader has no quads and no thread group.
// only: dxil
// shaders: vs

Texture2D Image;
SamplerState Filter;

float4 main(float2 uv : UV) : SV_Position {
    GroupMemoryBarrier();            // error: thread group
    return Image.Sample(Filter, uv); // error: derivatives
}
