// only: spirv
// shaders: vs
// model: 6.8
// spirv has: SPV_EXT_shader_viewport_index_layer
// spirv has: BuiltIn Layer
// spirv has: BuiltIn ViewportIndex
// spirv has: BuiltIn BaseInstance
// spirv has: BuiltIn PrimitiveShadingRateKHR
// spirv has: BuiltIn PointSize

[[vk::ext_builtin_output(1)]] static float Size;

float4 main(float4 position : SV_Position, uint first : SV_StartInstanceLocation, out uint layer : SV_RenderTargetArrayIndex,
            out uint viewport : SV_ViewportArrayIndex, out uint rate : SV_ShadingRate) : SV_Position {
    layer = viewport = rate = first;
    Size = 2;
    return position;
}
