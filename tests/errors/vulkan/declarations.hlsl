// only: spirv

[[vk::image_format("rgba8ui")]] RWTexture2D<float4> Target; // error: does not hold the image's element type
[[vk::combinedImageSampler]] [[vk::binding(5)]] Texture2D Alone; // error: sampler has binding 5 in set 0

struct Material { float4 tint; Texture2D albedo; };
ConstantBuffer<Material> Surface; // error: cannot hold a resource
groupshared Material Cached; // error: cannot hold a resource

[numthreads(1, 1, 1)]
void main() { Cached.tint = 1; }
