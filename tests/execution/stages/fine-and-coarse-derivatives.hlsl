// A fine derivative is of the pixel's own row or column. The others are tested on a plane, where all agree.
// shaders: vs=vertex ps=pixel
// draw: 3
// r0: texture rgba32f 2x2
// r1: texture rg32f 2x2
// out r0: 3.0 -2.0 -2.0 5.0  3.0 -2.0 -2.0 5.0  3.0 -2.0 -2.0 5.0  3.0 -2.0 -2.0 5.0
// out r1: 2.0 2.0  2.0 6.0  6.0 2.0  6.0 6.0

float4 vertex(uint id : SV_VertexID) : SV_Position {
    return float4(id == 1 ? 3 : -1, id == 2 ? -3 : 1, 0, 1);
}

void pixel(float4 position : SV_Position, out float4 coarse : SV_Target0, out float2 fine : SV_Target1) {
    float plane = 3 * position.x - 2 * position.y, saddle = 4 * position.x * position.y;
    coarse = float4(ddx_coarse(plane), ddy_coarse(plane), ddy(plane), fwidth(plane));
    fine = float2(ddx_fine(saddle), ddy_fine(saddle));
}
