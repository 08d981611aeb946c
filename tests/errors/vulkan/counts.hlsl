// only: spirv
// shaders: ms=main
// model: 6.5
// args: -fspv-target-env=vulkan1.3

struct Vertex { float4 position : SV_Position; };

[outputtopology("line")]
[numthreads(0, 1, 1)]
void main(out vertices Vertex corners[2], out indices uint2 lines[1]) { // error: must be at least 1
    SetMeshOutputCounts(2, 3); // error: 3 primitives are more than the 1
}
