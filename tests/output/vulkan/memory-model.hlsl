// Under the Vulkan memory model, coherence is a property of each access.
// only: spirv
// args: -fspv-use-vulkan-memory-model -fspv-target-env=vulkan1.1
// spirv has: OpMemoryModel Logical Vulkan
// spirv has: MakePointerAvailable|NonPrivatePointer
// spirv has: MakeTexelVisible|NonPrivateTexel
// spirv lacks: Coherent

globallycoherent RWTexture2D<float> Image;
globallycoherent RWStructuredBuffer<float> Out;
groupshared float Shared[2];

[numthreads(2, 1, 1)]
void main(uint index : SV_GroupIndex) {
    Shared[index] = Image[index.xx];
    AllMemoryBarrierWithGroupSync();
    Out[index] = Shared[1 - index];
}
