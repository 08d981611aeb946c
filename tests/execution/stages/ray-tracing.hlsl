// Four rays go through all six stages. One hits the triangle, one is ignored there, one hits the box, one misses.
// shaders: raygen=generate miss=miss callable=brighten closest=hitTriangle any=filter intersection=intersect box-closest=hitBox
// model: 6.3
// spirv args: -fspv-target-env=vulkan1.2
// dispatch: 4
// t0: scene
// u0: texture rgba32f 4x1
// out: ~2 10.0 ~0.25 ~0.125  -1.0 0.0 0.0 101.0  ~3.5 20.0 ~0.5 7.0  -1.0 0.0 0.0 103.0

RaytracingAccelerationStructure Scene : register(t0);
RWTexture2D<float4> Picture : register(u0);

struct Payload { float4 color; };
struct BoxHit { float x; };
struct Shade { float value; };

[shader("raygeneration")]
void generate() {
    const float columns[] = {0.125, 0.625, 2.5, 5};
    uint2 pixel = DispatchRaysIndex().xy;
    RayDesc ray = {float3(columns[pixel.x], 0.25, 0), 0, float3(0, 0, 1), 100};
    Payload payload = {0, 0, 0, 0};
    TraceRay(Scene, RAY_FLAG_NONE, 0xff, 0, 1, 0, ray, payload);
    Picture[pixel] = payload.color;
}

[shader("miss")]
void miss(inout Payload payload) {
    Shade shade = {DispatchRaysIndex().x};
    CallShader(0, shade);
    payload.color = float4(-WorldRayDirection().z, 0, 0, shade.value);
}

[shader("callable")]
void brighten(inout Shade shade) { shade.value += 100; }

[shader("anyhit")]
void filter(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
    if (hit.barycentrics.y > 0.5) IgnoreHit();
}

[shader("closesthit")]
void hitTriangle(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
    payload.color = float4(RayTCurrent(), InstanceID(), hit.barycentrics);
}

[shader("intersection")]
void intersect() {
    BoxHit hit = {ObjectRayOrigin().x};
    ReportHit(ObjectToWorld3x4()[2][3] + 0.5, 7, hit);
}

[shader("closesthit")]
void hitBox(inout Payload payload, BoxHit hit) {
    payload.color = float4(RayTCurrent(), InstanceID(), hit.x, HitKind());
}
