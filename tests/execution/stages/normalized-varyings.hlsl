// As in DXC's DXIL, `unorm` and `snorm` varyings are flat unless they say otherwise.
// only: dxil
// shaders: vs=vertex ps=pixel
// draw: 3
// r0: texture rg32f 1x1
// out r0: 0.0 ~0.25

struct Varyings {
    float4 position : SV_Position;
    unorm float plain : A;
    linear snorm float marked : B;
};

Varyings vertex(uint id : SV_VertexID) {
    Varyings result = {id == 1 ? 3 : -1, id == 2 ? -3 : 1, 0, 1, id == 1, id == 1};
    return result;
}

float2 pixel(Varyings input) : SV_Target { return float2(input.plain, input.marked); }
