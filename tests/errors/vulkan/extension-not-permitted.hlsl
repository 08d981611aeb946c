// only: spirv
// args: -fspv-extension=SPV_KHR_multiview

RWStructuredBuffer<uint64_t> Out;

[numthreads(1, 1, 1)]
void main() {
    Out[0] = vk::ReadClock(vk::DeviceScope); // error: SPV_KHR_shader_clock
}
