// only: spirv
// shaders: ps
// model: 6.4
// spirv has: BuiltIn SampleId
// spirv has: BuiltIn ViewportIndex
// spirv has: BuiltIn CullDistance
// spirv has: BuiltIn FullyCoveredEXT
// spirv has: BuiltIn ShadingRateKHR
// spirv has: BuiltIn DeviceIndex
// spirv has: BuiltIn SampleMask
// spirv has: OpDecorate %in_var_A Sample
// spirv has: OpExecutionMode %main DepthLess
// spirv has: OpExecutionMode %main SampleInterlockOrderedEXT

RasterizerOrderedBuffer<uint> Counts;

float main(uint rate : SV_ShadingRate, uint viewport : SV_ViewportArrayIndex, float cull : SV_CullDistance,
           uint inner : SV_InnerCoverage, uint index : SV_SampleIndex, [[vk::builtin("DeviceIndex")]] uint device : D,
           sample float a : A, out uint mask : SV_Coverage) : SV_DepthLessEqual {
    mask = index + viewport + inner + rate + device;
    Counts[0] += 1;
    return cull + a;
}
