// only: spirv
// shaders: as=main
// model: 6.5
// args: -fspv-target-env=vulkan1.3

struct Payload { uint level; };
groupshared Payload Near, Far;

[numthreads(1, 1, 1)]
void main(uint group : SV_GroupID) {
    if (group < 4) DispatchMesh(1, 1, 1, Near);
    else DispatchMesh(2, 1, 1, Far); // error: the same payload variable
}
