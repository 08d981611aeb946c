// both: -T lib_6_3 -fspv-target-env=vulkan1.2
RaytracingAccelerationStructure Scene : register(t0);
RWBuffer<float> Distances : register(u1);

struct Payload {
    float distance;
};

[shader("raygeneration")]
void generate() {
    RayDesc ray = {0, 0, 0, 0.5, 0, 0, 1, 100};
    Payload payload = {-1};
    TraceRay(Scene, RAY_FLAG_NONE, 0xff, 0, 1, 0, ray, payload);
    Distances[DispatchRaysIndex().x] = payload.distance;
}
