// With the flag, access is inferred from use, except for atomics and coherent or aliased images.
// spirv args: -fspv-infer-image-access
// spirv has: OpDecorate %Source NonWritable
// spirv has: OpDecorate %Target NonReadable
// spirv lacks: OpDecorate %Source NonReadable
// spirv lacks: OpDecorate %Counts Non
// spirv lacks: OpDecorate %Shared Non
// spirv lacks: OpDecorate %AliasRead Non
// spirv lacks: OpDecorate %AliasWritten Non

RWTexture2D<float> Source;
RWTexture2D<float> Target;
RWBuffer<uint> Counts;
globallycoherent RWTexture2D<float> Shared;
[[vk::binding(9)]] RWTexture2D<float> AliasRead;
[[vk::binding(9)]] RWTexture2D<float> AliasWritten;

[numthreads(8, 8, 1)]
void main(uint2 id : SV_DispatchThreadID) {
    Target[id] = Source[id];
    InterlockedAdd(Counts[0], 1);
    Shared[id] = 1;
    AliasWritten[id] = AliasRead[id];
}
