// only: spirv
// shaders: ps
// spirv has: OpExecutionMode %main EarlyAndLateFragmentTestsAMD
// spirv has: OpExecutionMode %main DepthUnchanged
// spirv has: OpExecutionMode %main StencilRefGreaterFrontAMD
// spirv has: OpExecutionMode %main StencilRefLessBackAMD
// spirv has: OpExecutionMode %main PostDepthCoverage

[[vk::early_and_late_tests, vk::depth_unchanged, vk::post_depth_coverage]]
[[vk::stencil_ref_greater_equal_front, vk::stencil_ref_less_equal_back]]
uint main(uint coverage : SV_Coverage) : SV_StencilRef {
    return coverage;
}
