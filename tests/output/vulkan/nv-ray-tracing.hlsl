// The older extension names a payload by its location, and ends a shader with an ordinary instruction.
// only: spirv
// shaders: lib
// model: 6.3
// spirv args: -fspv-extension=SPV_NV_ray_tracing
// spirv has: OpTraceNV
// spirv has: OpIgnoreIntersectionNV
// spirv has: BuiltIn HitTNV
// spirv has: %type_ShaderRecordBufferKHR_Record

RaytracingAccelerationStructure Scene;
[[vk::shader_record_nv]] cbuffer Record {
    float Farthest;
};

struct Payload {
    float distance;
};

[shader("raygeneration")]
void generate() {
    RayDesc ray = {0, 0, 0, 0, 0, 0, 1, Farthest};
    Payload payload = {0};
    TraceRay(Scene, 0, 0xff, 0, 1, 0, ray, payload);
}

[shader("anyhit")]
void filter(inout Payload payload, BuiltInTriangleIntersectionAttributes attributes) {
    if (RayTCurrent() < payload.distance) IgnoreHit();
}
