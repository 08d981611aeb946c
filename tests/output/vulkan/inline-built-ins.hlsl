// A built-in that a header declares gives way to a system value, and one that is written brings its mode.
// only: spirv
// shaders: ps=main
// spirv has: DepthReplacing
// spirv lacks: BuiltIn Position

[[vk::ext_builtin_output(0)]] static float4 Position;
[[vk::ext_builtin_output(22)]] static float Depth;

void main(float4 position : SV_Position) { Depth = position.z / 2; }
