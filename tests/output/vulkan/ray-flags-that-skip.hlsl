// only: spirv
// model: 6.5
// args: -fspv-target-env=vulkan1.3
// spirv has: OpCapability RayTraversalPrimitiveCullingKHR

RaytracingAccelerationStructure Scene;
RWStructuredBuffer<RayDesc> Rays;

[numthreads(1, 1, 1)]
void main() {
    RayQuery<RAY_FLAG_SKIP_TRIANGLES> query;
    query.TraceRayInline(Scene, 0, 0xff, Rays[0]);
    Rays[0].TMax = query.Proceed();
}
