// Derivatives compare neighbouring pixels, and a discarded pixel writes nothing afterwards.
// shaders: vs=vertex ps=pixel
// draw: 3
// u0: 0
// r0: texture rg32f 2x2
// out r0: 3.0 -2.0  0.0 0.0  3.0 -2.0  0.0 0.0
// out: 2

RWStructuredBuffer<uint> Out : register(u0);

float4 vertex(uint id : SV_VertexID) : SV_Position {
    return float4(id == 1 ? 3 : -1, id == 2 ? -3 : 1, 0, 1);
}

float2 pixel(float4 position : SV_Position) : SV_Target {
    float height = 3 * position.x - 2 * position.y;
    float2 slope = float2(ddx(height), ddy_fine(height));
    if (position.x > 1 && position.y < 1) discard;
    clip(2.5 - position.x - position.y);
    InterlockedAdd(Out[0], 1);
    return slope;
}
