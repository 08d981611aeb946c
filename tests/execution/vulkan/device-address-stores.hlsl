// RawBufferStore writes through an address that comes from a push constant.
// only: spirv
// push: &u0
// out: 7 1.5 2.5 _ 1.0 2.0 2.0 3.0 8 9.0

struct Constants { uint64_t address; };
[[vk::push_constant]] Constants constants;

struct Sample { uint count; float mean; };

[numthreads(1, 1, 1)]
void main() {
    vk::RawBufferStore<uint>(constants.address, 7);
    vk::RawBufferStore<float2>(constants.address + 4, float2(1.5, 2.5), 4);
    vk::RawBufferStore<float2x2>(constants.address + 16, float2x2(1, 2, 2, 3), 16);
    Sample last = {8, 9};
    vk::RawBufferStore<Sample>(constants.address + 32, last);
}
