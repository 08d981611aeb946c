// On a target one pixel high, the lower half of the quad is helpers, which take part in quad operations.
// shaders: vs=vertex ps=pixel
// model: 6.6
// spirv args: -fspv-target-env=vulkan1.3
// draw: 3
// r0: texture rg32f 2x1
// out r0: 0.0 1.0  0.0 1.0

float4 vertex(uint id : SV_VertexID) : SV_Position {
    return float4(id == 1 ? 3 : -1, id == 2 ? -3 : 1, 0, 1);
}

float2 pixel(float4 position : SV_Position) : SV_Target {
    return float2(IsHelperLane(), QuadReadAcrossY((uint)IsHelperLane()));
}
