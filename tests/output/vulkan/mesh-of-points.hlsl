// only: spirv
// shaders: ms=main
// model: 6.5
// args: -fspv-target-env=vulkan1.3
// spirv has: OutputPoints
// spirv has: BuiltIn PrimitivePointIndicesEXT

struct Vertex { float4 position : SV_Position; };

[outputtopology("point")]
[numthreads(1, 1, 1)]
void main(out vertices Vertex corners[1], out indices uint points[1]) {
    SetMeshOutputCounts(1, 1);
    corners[0].position = 1;
    points[0] = 0;
}
