// The lane index is flat in a pixel shader, and must not be in a vertex shader.
// only: spirv
// shaders: lib
// model: 6.6
// args: -fspv-target-env=vulkan1.3
// spirv lacks: OpFunctionCall

[noinline] float lane() { return WaveGetLaneIndex(); }

[shader("vertex")] float4 place() : SV_Position { return lane(); }
[shader("pixel")] float4 shade() : SV_Target { return lane(); }
