// only: spirv
// shaders: lib
// model: 6.3
// args: -fspv-target-env=universal1.5
// spirv has: OpCapability RayTracingKHR

export uint column() { return DispatchRaysIndex().x; }
