// Inferring access changes which wgpu layouts a shader fits, so it takes a flag.
// spirv lacks: NonReadable
// spirv lacks: NonWritable

RWTexture2D<float> Source;
RWTexture2D<float> Target;

[numthreads(8, 8, 1)]
void main(uint2 id : SV_DispatchThreadID) {
    Target[id] = Source[id];
}
