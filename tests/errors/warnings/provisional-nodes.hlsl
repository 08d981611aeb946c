// Vulkan has work graphs only as a provisional extension.
// only: spirv
// shaders: lib
// model: 6.8
// args: -fspv-target-env=vulkan1.3

[Shader("node")] [NodeLaunch("thread")] // warning: provisional and may change [-Wvk-experimental]
void idle() {}
