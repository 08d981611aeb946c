// Inline execution modes reach the device. The group's size comes from a specialisation constant's default.
// only: spirv
// spirv args: -fspv-target-env=vulkan1.3
// spirv has: LocalSizeId %columns
// spirv has: SignedZeroInfNanPreserve 32
// u0: 0
// out: 6

[[vk::constant_id(3)]] const uint columns = 3;
RWStructuredBuffer<uint> Out : register(u0);

[[vk::ext_capability(4466)]]
[numthreads(1, 1, 1)]
void main() {
    vk::ext_execution_mode_id(38, columns, 2u, 1u);
    vk::ext_execution_mode(4461, 32);
    InterlockedAdd(Out[0], 1);
}
