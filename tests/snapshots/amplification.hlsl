// both: -T as_6_5 -fspv-target-env=vulkan1.3
struct Payload {
    uint first;
};
groupshared Payload Shared;

[numthreads(1, 1, 1)]
void main(uint group : SV_GroupID) {
    Shared.first = group;
    DispatchMesh(2, 1, 1, Shared);
}
