// The limit of 32 rows of outputs applies after packing, where these 41 take 21.
// only: dxil
// shaders: ms
// model: 6.5
// parts: OSG1

struct Vertex {
    float4 position : SV_Position;
    float weights[20] : WEIGHT;
    float lengths[20] : LENGTH;
};

[numthreads(1, 1, 1)] [outputtopology("triangle")]
void main(out vertices Vertex corners[3], out indices uint3 triangles[1]) {
    SetMeshOutputCounts(1, 1);
    corners[0] = (Vertex)1;
    triangles[0] = 0;
}
