// Flat, perspective and screen-space interpolation, arrays between stages, and two render targets.
// shaders: vs=vertex ps=pixel
// draw: 3
// r0: texture rgba32f 1x1
// r1: texture r32u 1x1
// out r0: ~0.142857 ~0.25 5.0 6.0
// out r1: 7

struct Varyings {
    float4 position : SV_Position;
    float perspective : A;
    noperspective float screen : B;
    nointerpolation uint id : C;
    nointerpolation float pair[2] : D;
};

Varyings vertex(uint id : SV_VertexID) {
    float w = id == 1 ? 2 : 1;
    float2 corner = float2(id == 1 ? 3 : -1, id == 2 ? -3 : 1);
    Varyings result = {corner * w, 0, w, id == 1, id == 1, id + 7, 5 + id, 6};
    return result;
}

void pixel(Varyings input, out float4 color : SV_Target0, out uint id : SV_Target1) {
    color = float4(input.perspective, input.screen, input.pair[0], input.pair[1]);
    id = input.id;
}
