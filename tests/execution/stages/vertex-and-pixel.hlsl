// Vertex attributes reach the pixel shader interpolated, and it samples a texture with them.
// shaders: vs=vertex ps=pixel
// draw: 3
// v0: -1.0 1.0 0.0 1.0  3.0 1.0 0.0 1.0  -1.0 -3.0 0.0 1.0
// v1: 0.0 0.0 0 0  2.0 0.0 0 0  0.0 2.0 0 0
// t0: texture r32f 2x2 10.0 20.0 30.0 40.0
// s0: nearest
// r0: texture rgba32f 2x2
// out r0: ~0.25 ~0.25 10.0 0.5  ~0.75 ~0.25 20.0 1.5  ~0.25 ~0.75 30.0 0.5  ~0.75 ~0.75 40.0 1.5

Texture2D<float> Picture : register(t0);
SamplerState Nearest : register(s0);

struct Varyings {
    float4 position : SV_Position;
    float2 uv : TEXCOORD0;
};

Varyings vertex(float4 position : POSITION, float2 uv : TEXCOORD) {
    Varyings result = {position, uv};
    return result;
}

float4 pixel(Varyings input) : SV_Target {
    return float4(input.uv, Picture.Sample(Nearest, input.uv), input.position.x);
}
