// An amplification shader launches two mesh groups and hands them a payload.
// shaders: as=amplify ms=mesh ps=pixel
// model: 6.5
// spirv args: -fspv-target-env=vulkan1.3
// in: 2 70
// r0: texture r32u 3x1
// out r0: 70 71 0

StructuredBuffer<uint> In : register(t0);

struct Payload { uint values[2]; };
struct Vertex {
    float4 position : SV_Position;
    uint value : VALUE;
};

groupshared Payload outgoing;

[numthreads(2, 1, 1)]
void amplify(uint lane : SV_GroupIndex) {
    outgoing.values[lane] = In[1] + lane;
    DispatchMesh(In[0], 1, 1, outgoing);
}

[outputtopology("triangle")]
[numthreads(3, 1, 1)]
void mesh(uint lane : SV_GroupIndex, uint group : SV_GroupID, in payload Payload given, out vertices Vertex corners[3], out indices uint3 triangles[1]) {
    SetMeshOutputCounts(3, 1);
    Vertex corner = {(group - 1.0) * 2 / 3 + (lane - 1.0) / 4, lane == 1 ? 1 : -1, 0, 1, given.values[group]};
    corners[lane] = corner;
    if (lane == 0) triangles[0] = uint3(0, 1, 2);
}

uint pixel(Vertex input) : SV_Target { return input.value; }
