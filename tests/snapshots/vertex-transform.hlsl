// both: -T vs_6_0
cbuffer Camera : register(b0) {
    float2x2 Rotation;
    float2 Shift;
};

struct Vertex {
    float4 position : SV_Position;
    float2 uv : TEXCOORD0;
    float clip : SV_ClipDistance;
};

Vertex main(float2 position : POSITION, uint instance : SV_InstanceID) {
    Vertex result = {float4(mul(Rotation, position) + Shift, 0, 1), position, instance};
    return result;
}
