// The built-in is still an integer, so it must be flat.
// only: spirv
// shaders: ps=main
// spirv has: OpDecorate %gl_PrimitiveID Flat

float main(float id : SV_PrimitiveID) : SV_Target { return id; }
