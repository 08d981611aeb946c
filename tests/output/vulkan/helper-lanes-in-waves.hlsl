// only: spirv
// shaders: ps
// model: 6.7
// spirv args: -fspv-target-env=vulkan1.1
// spirv has: OpExecutionMode %main RequireFullQuadsKHR
// spirv has: OpGroupNonUniformShuffle
// spirv has: OpGroupNonUniformPartition
// spirv has: PartitionedExclusiveScan

[WaveOpsIncludeHelperLanes]
uint main(uint value : VALUE, uint lane : LANE) : SV_Target {
    return QuadReadLaneAt(value, lane) + WaveMultiPrefixSum(value, WaveMatch(uint2x2(value, lane, 1, 2)));
}
