// Every path must dispatch the mesh.
// only: dxil
// shaders: as
// model: 6.5

struct Payload { uint value; };
groupshared Payload Shared;

[numthreads(1, 1, 1)]
void main(uint group : SV_GroupID) {
    Shared.value = group;
    if (group > 3)
        return;
    DispatchMesh(1, 1, 1, Shared); // error: every path
}
