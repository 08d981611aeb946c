// A compute shader finds the triangle, the box and nothing with a ray query.
// model: 6.5
// spirv args: -fspv-target-env=vulkan1.2
// t0: scene
// out: 1.0 ~2 10.0  2.0 ~3.25 20.0  0.0 0.0 0.0

RaytracingAccelerationStructure Scene : register(t0);
RWStructuredBuffer<float> Out : register(u0);

[numthreads(3, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    RayDesc ray = {float3(0.25 + 2 * lane, 0.25, 0), 0, float3(0, 0, 1), 100};
    RayQuery<RAY_FLAG_NONE> query;
    query.TraceRayInline(Scene, RAY_FLAG_NONE, 0xff, ray);
    while (query.Proceed()) {
        if (query.CandidateType() == CANDIDATE_NON_OPAQUE_TRIANGLE) query.CommitNonOpaqueTriangleHit();
        else query.CommitProceduralPrimitiveHit(3.25);
    }
    bool isHit = query.CommittedStatus() != COMMITTED_NOTHING;
    Out[3 * lane] = query.CommittedStatus();
    Out[3 * lane + 1] = isHit ? query.CommittedRayT() : 0;
    Out[3 * lane + 2] = isHit ? query.CommittedInstanceID() : 0;
}
