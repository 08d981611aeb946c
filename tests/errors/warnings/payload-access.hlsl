// Shaders must keep to the qualifiers of their payloads.
// shaders: lib
// model: 6.7
// only: dxil

RaytracingAccelerationStructure Scene;
RWStructuredBuffer<float> Out;

struct [raypayload] Load {
    float given : write(caller) : read(closesthit);
    float found : write(closesthit) : read(caller);
    float replaced : write(caller, miss) : read(caller);
};

void elsewhere(inout Load load);

void helper(inout Load load) {
    load.given = 1; // warning: [-Wpayload-access-shader]
}

[shader("miss")]
void sky(inout Load load) { // warning: [-Wpayload-access-shader]
    load.found = 1; // warning: [-Wpayload-access-shader]
    Out[0] = load.given; // warning: [-Wpayload-access-shader]
}

[shader("closesthit")]
void hit(inout Load load, BuiltInTriangleIntersectionAttributes attributes) {
    load.found = load.given;
    Out[0] = load.found;
    helper(load);
    elsewhere(load); // warning: [-Wpayload-access-call]
}

[shader("raygeneration")]
void careless() {
    Load load;
    load.replaced = 0;
    TraceRay(Scene, 0, 1, 0, 0, 0, (RayDesc)0, load); // warning: [-Wpayload-access-trace]
    Out[0] = load.found + load.replaced;
    Out[1] = load.given; // warning: [-Wpayload-access-trace]
}

[shader("raygeneration")]
void wasteful() {
    Load load;
    load.given = load.replaced = 0;
    TraceRay(Scene, 0, 1, 0, 0, 0, (RayDesc)0, load); // warning: [-Wpayload-access-perf]
    Out[0] = load.found;
}
