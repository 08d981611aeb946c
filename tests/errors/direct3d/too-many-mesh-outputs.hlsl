// only: dxil
// shaders: ms=main
// model: 6.5

struct Vertex { float4 position : SV_Position; };

[outputtopology("line")]
[numthreads(1, 1, 1)]
void main(
    out vertices Vertex ends[2],
    out indices uint2 lines[257]) { // error: may have at most 256
    SetMeshOutputCounts(0, 0);
}
