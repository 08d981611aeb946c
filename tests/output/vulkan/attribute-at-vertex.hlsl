// only: spirv
// shaders: ps=main
// model: 6.1
// spirv has: OpDecorate %in_var_COLOR PerVertexKHR
// spirv has: %in_var_COLOR = OpVariable %_ptr_Input__arr_v4float_uint_3 Input

float4 main(float3 weights : SV_Barycentrics, nointerpolation float4 color : COLOR) : SV_Target {
    return color * weights.x + GetAttributeAtVertex(color, 2) * weights.z;
}
