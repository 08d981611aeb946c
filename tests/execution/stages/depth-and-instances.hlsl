// The nearer of two instances wins by the depth that the pixel shader writes, and a clip distance cuts both.
// shaders: vs=vertex ps=pixel
// draw: 3 2
// r0: texture r32u 2x1
// r1: texture depth 2x1 1.0 1.0
// out r0: 0 11
// out r1: 1.0 0.25

struct Varyings {
    float4 position : SV_Position;
    uint instance : INSTANCE;
    float side : SV_ClipDistance;
};

Varyings vertex(uint id : SV_VertexID, uint instance : SV_InstanceID) {
    float2 corner = float2(id == 1 ? 3 : -1, id == 2 ? -3 : 1);
    Varyings result = {corner, 0, 1, instance, corner.x};
    return result;
}

uint pixel(Varyings input, bool isFront : SV_IsFrontFace, out float depth : SV_Depth) : SV_Target {
    depth = 0.5 - 0.25 * input.instance;
    return 10 * input.instance + isFront;
}
