// A mesh shader writes vertices, indices and per-primitive values for three triangles.
// shaders: ms=mesh ps=pixel
// model: 6.5
// spirv args: -fspv-target-env=vulkan1.3
// r0: texture r32u 3x1
// out r0: 140 241 342

struct Vertex {
    float4 position : SV_Position;
    uint value : VALUE;
};
struct Primitive {
    uint id : SV_PrimitiveID;
};

[outputtopology("triangle")]
[numthreads(3, 1, 1)]
void mesh(uint lane : SV_GroupIndex, out vertices Vertex corners[9], out indices uint3 triangles[3], out primitives Primitive faces[3]) {
    SetMeshOutputCounts(9, 3);
    for (uint i = 0; i < 3; ++i) {
        corners[3 * lane + i].position = float4((lane - 1.0) * 2 / 3 + (i - 1.0) / 4, i == 1 ? 1 : -1, 0, 1);
        corners[3 * lane + i].value = 100 * (lane + 1);
    }
    triangles[lane] = 3 * lane + uint3(0, 1, 2);
    faces[lane].id = 40 + lane;
}

uint pixel(Vertex input, uint id : SV_PrimitiveID) : SV_Target { return input.value + id; }
