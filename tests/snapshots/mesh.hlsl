// both: -T ms_6_5 -fspv-target-env=vulkan1.3
struct Payload {
    uint first;
};
struct Vertex {
    float4 position : SV_Position;
};
struct Primitive {
    uint id : SV_PrimitiveID;
};

[numthreads(3, 1, 1)]
[outputtopology("triangle")]
void main(uint thread : SV_GroupIndex, in payload Payload given, out vertices Vertex corners[3],
          out indices uint3 triangles[1], out primitives Primitive faces[1]) {
    SetMeshOutputCounts(3, 1);
    corners[thread].position = thread;
    triangles[0] = uint3(0, 1, 2);
    faces[0].id = given.first;
}
