// SPV_NV_mesh_shader passes a payload as stage outputs, which cannot be bools.
// only: spirv
// shaders: as=main
// model: 6.5

struct Payload { bool visible; }; // error: cannot hold a bool
groupshared Payload Shared;

[numthreads(1, 1, 1)]
void main(uint group : SV_GroupID) {
    Shared.visible = group > 3;
    DispatchMesh(1, 1, 1, Shared);
}
