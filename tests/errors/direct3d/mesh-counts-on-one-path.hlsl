// The counts must have been set on every path to an output.
// only: dxil
// shaders: ms
// model: 6.5

struct Vertex { float4 position : SV_Position; };

[outputtopology("triangle")]
[numthreads(3, 1, 1)]
void main(uint thread : SV_GroupIndex, out vertices Vertex corners[3], out indices uint3 triangles[1]) {
    if (thread == 0)
        SetMeshOutputCounts(3, 1);
    corners[thread].position = thread; // error: SetMeshOutputCounts
}
