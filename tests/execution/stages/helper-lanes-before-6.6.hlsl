// Without the operation, DXIL works it out from the coverage and from whether the pixel was discarded.
// shaders: vs=vertex ps=pixel
// draw: 3
// spirv args: -fspv-target-env=vulkan1.3
// r0: texture r32u 2x1 9 9
// out r0: 1 9

float4 vertex(uint id : SV_VertexID) : SV_Position {
    return float4(id == 1 ? 3 : -1, id == 2 ? -3 : 1, 0, 1);
}

uint pixel(float4 position : SV_Position) : SV_Target {
    if (position.x > 1) discard;
    float helper = IsHelperLane();
    return ddx_fine(helper);
}
