// A struct that is cast from zero holds null pointers, and an address becomes a pointer by a cast.
// only: spirv
// spirv args: -fspv-target-env=vulkan1.2
// t1: 42
// push: &t1
// out: 0 0 0 42

struct Value {
    uint word;
};
struct Holder {
    vk::BufferPointer<Value> pointers[2];
    uint count;
};
struct Pushed {
    uint64_t address;
};
[[vk::push_constant]] Pushed Push;
RWStructuredBuffer<uint> Out : register(u0);
groupshared Holder Shared;

[numthreads(1, 1, 1)]
void main() {
    Shared = (Holder)0;
    GroupMemoryBarrierWithGroupSync();
    Out[0] = uint(uint64_t(Shared.pointers[0]));
    Out[1] = uint(uint64_t(Shared.pointers[1]));
    Out[2] = Shared.count;
    Out[3] = ((vk::BufferPointer<Value>)Push.address).Get().word;
}
