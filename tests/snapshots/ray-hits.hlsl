// both: -T lib_6_7 -fspv-target-env=vulkan1.2
struct [raypayload] Payload {
    float distance : read(caller) : write(closesthit);
};
struct Attributes {
    float depth;
};

[shader("intersection")]
void intersect() {
    Attributes attributes = {ObjectRayOrigin().z};
    ReportHit(RayTMin(), 1, attributes);
}

[shader("closesthit")]
void hit(inout Payload payload, Attributes attributes) {
    payload.distance = RayTCurrent() + attributes.depth;
}
