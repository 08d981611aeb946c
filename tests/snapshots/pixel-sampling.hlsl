// both: -T ps_6_0
Texture2D<float2> Color : register(t0);
SamplerState Linear : register(s1);

float2 main(float2 uv : TEXCOORD) : SV_Target {
    float2 color = Color.Sample(Linear, uv, int2(1, -1));
    clip(color.y);
    return color;
}
