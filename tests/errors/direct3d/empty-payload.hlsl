// only: dxil
// shaders: as=main
// model: 6.5

struct Payload {};
groupshared Payload Shared;

[numthreads(1, 1, 1)]
void main() { // error: the size of the payload
    DispatchMesh(1, 1, 1, Shared);
}
