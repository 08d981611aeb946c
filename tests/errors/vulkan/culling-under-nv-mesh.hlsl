// SPV_NV_mesh_shader, which the default environment uses, has no way to cull a primitive.
// only: spirv
// shaders: ms=main
// model: 6.5

struct Vertex { float4 position : SV_Position; };
struct Primitive { bool culled : SV_CullPrimitive; }; // error: needs SPV_EXT_mesh_shader

[outputtopology("triangle")]
[numthreads(1, 1, 1)]
void main(
    out vertices Vertex corners[3],
    out indices uint3 triangles[1],
    out primitives Primitive faces[1]
) {
    SetMeshOutputCounts(3, 1);
    for (uint i = 0; i < 3; i++) corners[i].position = i;
    triangles[0] = uint3(0, 1, 2);
    faces[0].culled = true;
}
