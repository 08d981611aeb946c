// Every way of making a hit object, and all that can be asked of one.
// only: dxil
// shaders: lib
// model: 6.9

struct [raypayload] Payload { float3 color : read(caller, closesthit, miss) : write(caller, closesthit, miss); };

RaytracingAccelerationStructure Scene;
reordercoherent RWStructuredBuffer<float> Out;

float describe(dx::HitObject hit) {
    BuiltInTriangleIntersectionAttributes attributes;
    hit.GetAttributes(attributes);
    uint words = hit.IsHit() + 2 * hit.IsMiss() + 4 * hit.IsNop() + hit.GetRayFlags() + hit.GetHitKind();
    words += hit.GetInstanceIndex() + hit.GetInstanceID() + hit.GetGeometryIndex() + hit.GetPrimitiveIndex();
    words += hit.GetShaderTableIndex() + hit.LoadLocalRootTableConstant(8);
    float3 world = hit.GetWorldRayOrigin() + hit.GetRayTMin() * hit.GetWorldRayDirection();
    float3 object = hit.GetObjectRayOrigin() + hit.GetRayTCurrent() * hit.GetObjectRayDirection();
    float corners = hit.GetObjectToWorld3x4()._14 + hit.GetObjectToWorld4x3()._42;
    corners += hit.GetWorldToObject3x4()._23 + hit.GetWorldToObject4x3()._13;
    return words + dot(world, object) + corners + attributes.barycentrics.y;
}

[shader("raygeneration")]
void cast() {
    uint index = DispatchRaysIndex().x;
    RayDesc ray = { float3(0, 0, index), 0, float3(0, 0, 1), 100 };
    Payload payload = { float3(1, 1, 1) };
    RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
    query.TraceRayInline(Scene, 0, 0xff, ray);
    query.Proceed();
    dx::HitObject hit = dx::HitObject::MakeNop();
    if (index == 1)
        hit = dx::HitObject::MakeMiss(0, 1, ray);
    else if (index == 2)
        hit = dx::HitObject::FromRayQuery(query);
    else if (index > 2)
        hit = dx::HitObject::TraceRay(Scene, 0, 0xff, 0, 1, 0, ray, payload);
    hit.SetShaderTableIndex(3);
    Out[index] = describe(hit);
    Barrier(UAV_MEMORY, REORDER_SCOPE);
    dx::MaybeReorderThread(hit, index & 3, 2);
    dx::HitObject::Invoke(hit, payload);
    Out[index] += payload.color.x;
}
