// What a hit shader knows about its ray and its hit. The any-hit shader ends at once, and its hit is committed.
// shaders: raygen=generate miss=miss closest=hit any=accept
// model: 6.5
// spirv args: -fspv-target-env=vulkan1.2
// dispatch: 1
// t0: scene
// out: 1.0 1.0 0.0 0.0 0.0 2.0 0.5 -1.0 ~2 ~2 ~2 ~-2 ~-2 ~-2

RaytracingAccelerationStructure Scene : register(t0);
RWStructuredBuffer<float> Out : register(u0);

struct Payload { float steps; };

[shader("raygeneration")]
void generate() {
    RayDesc ray = {float3(0.25, 0.25, -1), 0.5, float3(0, 0, 2), 100};
    Payload payload = {0};
    TraceRay(Scene, RAY_FLAG_FORCE_NON_OPAQUE, 0xff, 0, 1, 0, ray, payload);
}

[shader("miss")]
void miss(inout Payload payload) {}

[shader("anyhit")]
void accept(inout Payload payload, BuiltInTriangleIntersectionAttributes attributes) {
    payload.steps = 1;
    if (RayTMin() > 0) AcceptHitAndEndSearch();
    payload.steps = 2;
}

[shader("closesthit")]
void hit(inout Payload payload, BuiltInTriangleIntersectionAttributes attributes) {
    float results[] = {
        payload.steps, DispatchRaysDimensions().x, GeometryIndex(), InstanceIndex(), PrimitiveIndex(), RayFlags(),
        RayTMin(), WorldRayOrigin().z, ObjectRayDirection().z, ObjectToWorld()[2][3], ObjectToWorld4x3()[3][2],
        WorldToObject()[2][3], WorldToObject3x4()[2][3], WorldToObject4x3()[3][2],
    };
    for (uint i = 0; i < 14; ++i) Out[i] = results[i];
}
