// only: spirv
// spirv lacks: PostDepthCoverage

[[vk::post_depth_coverage]]
[numthreads(1, 1, 1)]
void main() {}
