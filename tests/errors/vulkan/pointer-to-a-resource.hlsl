// only: spirv
// args: -fspv-target-env=vulkan1.2

struct Constants { vk::BufferPointer<Texture2D> image; };
[[vk::push_constant]] Constants Push; // error: cannot hold a resource
RWStructuredBuffer<uint64_t> Out;

[numthreads(1, 1, 1)]
void main() {
    Out[0] = (uint64_t)Push.image;
}
