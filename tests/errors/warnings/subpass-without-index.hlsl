// Vulkan needs to know which attachment a subpass input is.
// shaders: ps=main
// only: spirv

SubpassInput<float4> Previous; // warning: [-Wvk-attachment-index]

float4 main() : SV_Target { return Previous.SubpassLoad(); }
