// shaders: hs
// spirv has: OpExecutionMode %main Triangles
// spirv has: OpExecutionMode %main SpacingFractionalEven
// spirv has: OpExecutionMode %main VertexOrderCcw
// parts: PSG1

struct Point {
    float4 position : SV_Position;
};

void factors(uint id : SV_PrimitiveID, out float edges[3] : SV_TessFactor, out float inside : SV_InsideTessFactor) {
    edges[0] = edges[1] = edges[2] = inside = id;
}

[domain("tri")]
[partitioning("fractional_even")]
[outputtopology("triangle_ccw")]
[outputcontrolpoints(3)]
[patchconstantfunc("factors")]
Point main(InputPatch<Point, 3> patch, uint id : SV_OutputControlPointID) {
    return patch[id];
}
