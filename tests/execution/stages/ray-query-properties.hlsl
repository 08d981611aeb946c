// What a query says about its ray, its candidate and its committed hit. The triangle is moved by 2 along z.
// model: 6.5
// spirv args: -fspv-target-env=vulkan1.2
// t0: scene
// out: 2.0 0.5 ~0.25 -1.0 ~2
//   0.0 0.0 10.0 0.0 0.0 ~2 ~-3 ~2 ~2 ~-2 ~-2 ~0.125 ~0.25 1.0 ~1.5
//   0.0 0.0 0.0 0.0 ~2 ~-3 ~2 ~2 ~-2 ~-2 ~0.125 ~0.25 1.0
//   1.0 1.0 1.0 0.0

RaytracingAccelerationStructure Scene : register(t0);
RWStructuredBuffer<float> Out : register(u0);

static uint written;
void put(float value) { Out[written++] = value; }

[numthreads(1, 1, 1)]
void main() {
    RayDesc ray = {float3(0.25, 0.125, -1), 0.5, float3(0, 0, 2), 100};
    RayQuery<RAY_FLAG_NONE> query;
    query.TraceRayInline(Scene, RAY_FLAG_FORCE_NON_OPAQUE, 0xff, ray);
    put(query.RayFlags());
    put(query.RayTMin());
    put(query.WorldRayOrigin().x);
    put(query.WorldRayOrigin().z);
    put(query.WorldRayDirection().z);
    while (query.Proceed()) {
        put(query.CandidateGeometryIndex());
        put(query.CandidateInstanceContributionToHitGroupIndex());
        put(query.CandidateInstanceID());
        put(query.CandidateInstanceIndex());
        put(query.CandidatePrimitiveIndex());
        put(query.CandidateObjectRayDirection().z);
        put(query.CandidateObjectRayOrigin().z);
        put(query.CandidateObjectToWorld3x4()[2][3]);
        put(query.CandidateObjectToWorld4x3()[3][2]);
        put(query.CandidateWorldToObject3x4()[2][3]);
        put(query.CandidateWorldToObject4x3()[3][2]);
        put(query.CandidateTriangleBarycentrics().x);
        put(query.CandidateTriangleBarycentrics().y);
        put(query.CandidateTriangleFrontFace());
        put(query.CandidateTriangleRayT());
        query.CommitNonOpaqueTriangleHit();
    }
    put(query.CommittedGeometryIndex());
    put(query.CommittedInstanceContributionToHitGroupIndex());
    put(query.CommittedInstanceIndex());
    put(query.CommittedPrimitiveIndex());
    put(query.CommittedObjectRayDirection().z);
    put(query.CommittedObjectRayOrigin().z);
    put(query.CommittedObjectToWorld3x4()[2][3]);
    put(query.CommittedObjectToWorld4x3()[3][2]);
    put(query.CommittedWorldToObject3x4()[2][3]);
    put(query.CommittedWorldToObject4x3()[3][2]);
    put(query.CommittedTriangleBarycentrics().x);
    put(query.CommittedTriangleBarycentrics().y);
    put(query.CommittedTriangleFrontFace());

    // The box is the second instance, with the second hit group. An aborted search commits nothing.
    ray.Origin.x = 2.5;
    query.TraceRayInline(Scene, RAY_FLAG_NONE, 0xff, ray);
    while (query.Proceed()) {
        put(query.CandidateInstanceIndex());
        put(query.CandidateInstanceContributionToHitGroupIndex());
        put(query.CandidateProceduralPrimitiveNonOpaque());
        query.Abort();
    }
    put(query.CommittedStatus());
}
