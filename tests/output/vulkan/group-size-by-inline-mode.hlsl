// An operand of vk::ext_execution_mode_id may be a specialisation constant.
// only: spirv
// spirv args: -fspv-target-env=vulkan1.3
// spirv has: LocalSizeId %columns

[[vk::constant_id(3)]] const uint columns = 8;
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    vk::ext_execution_mode_id(38, columns, 1u, 1u);
    Out[thread] = thread;
}
