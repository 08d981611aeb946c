// In an array, an image may have a format of the other sign than its elements.
// only: spirv
// spirv has: OpTypeImage %uint 2D 2 0 0 2 R32ui

[[vk::image_format("r32ui")]] RWTexture2D<int> Counts[2];

[numthreads(1, 1, 1)]
void main(uint2 at : SV_DispatchThreadID) {
    int old;
    InterlockedMin(Counts[0][at], -1, old);
    Counts[1][at] = Counts[0][at] + old;
}
