// only: spirv
// args: -fspv-target-env=vulkan1.2

[numthreads(8, 1, 1)]
void main() {
    vk::ext_execution_mode(17, 4, 1, 1); // error: contradicts [numthreads]
    vk::ext_execution_mode_id(38, 4u, 1u, 1u); // error: needs -fspv-target-env=vulkan1.3
}
