// The validator takes the names and layouts in the DXIL part.
// only: dxil
// shaders: ps
// args: -Qkeep_reflect_in_dxil -Qstrip_reflect
// parts: DXIL

cbuffer Frame { float4 tint; };

float4 main() : SV_Target { return tint; }
