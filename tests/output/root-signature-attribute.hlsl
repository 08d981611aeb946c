// [RootSignature] becomes the RTS0 part.
// only: dxil
// shaders: ps
// part RTS0: 2 1 24 0 48 1  2 5 36  3 1 0

cbuffer Tint : register(b3, space1) { float4 tint; };

[RootSignature("RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT), " "CBV(b3, space = 1, visibility = SHADER_VISIBILITY_PIXEL)")]
float4 main() : SV_Target { return tint; }
