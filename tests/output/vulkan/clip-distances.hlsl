// Distances share one array in the order of their semantics, and take no location.
// only: spirv
// shaders: vs=main
// args: -fvk-invert-y -fvk-support-nonzero-base-instance
// spirv has: %gl_ClipDistance = OpVariable %_ptr_Output__arr_float_uint_3 Output
// spirv has: OpDecorate %out_var_FLAG Location 0
// spirv has: OpDecorate %out_var_FLAG Flat
// spirv has: BuiltIn BaseInstance
// spirv has: OpFNegate

struct Vertex {
    float2 later : SV_ClipDistance1;
    float4 position : SV_Position;
    float earlier : SV_ClipDistance0;
    bool flag : FLAG;
};

Vertex main(float4 position : POSITION, uint instance : SV_InstanceID) {
    Vertex vertex = { position.xy, position, position.z, instance > 2 };
    return vertex;
}
