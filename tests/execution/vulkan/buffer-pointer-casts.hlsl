// A cast puts a pointer into a struct, and takes its address back out.
// only: spirv
// spirv args: -fspv-target-env=vulkan1.2
// t1: 41
// push: &t1
// out: 41 1

struct Holder { vk::BufferPointer<uint> pointer; };
struct Constants { vk::BufferPointer<uint> source; };

[[vk::push_constant]] Constants Push;
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Holder holder = (Holder)Push.source;
    Out[0] = holder.pointer.Get();
    Out[1] = (uint64_t)holder.pointer == (uint64_t)Push.source;
}
