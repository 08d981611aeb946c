// A Vulkan shader cannot choose its wave size.
// model: 6.6
// only: spirv

[WaveSize(32)] [numthreads(1, 1, 1)] void main() {} // warning: [-Wvk-ignored-features]
