// both: -T cs_6_5 -fspv-target-env=vulkan1.2
RaytracingAccelerationStructure Scene;
RWBuffer<float> Out;

[numthreads(1, 1, 1)]
void main() {
    RayQuery<RAY_FLAG_CULL_OPAQUE> query;
    RayDesc ray = {0, 0, 0, 0.5, 0, 0, 1, 100};
    query.TraceRayInline(Scene, 0, 0xff, ray);
    while (query.Proceed())
        query.CommitNonOpaqueTriangleHit();
    Out[0] = query.CommittedRayT();
}
