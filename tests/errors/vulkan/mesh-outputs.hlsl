// only: spirv
// shaders: ms=main
// model: 6.5
// args: -fspv-target-env=vulkan1.3

struct Vertex { float4 position : SV_Position; };

[outputtopology("line")]
[numthreads(2, 1, 1)]
void main(uint index : SV_GroupIndex, out vertices Vertex ends[2], out indices uint2 lines[1]) {
    lines[0] = uint2(0, 1); // error: 'SetMeshOutputCounts' must be called before this
    SetMeshOutputCounts(2, 1);
    ends[index].position = ends[1 - index].position; // error: cannot read its outputs
}
