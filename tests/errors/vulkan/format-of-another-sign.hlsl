// only: spirv

[[vk::image_format("r32ui")]] RWTexture2D<int> Counts[2];

[numthreads(1, 1, 1)]
void main(uint2 at : SV_DispatchThreadID) {
    InterlockedMin(Counts[0][at], -1); // error: differ in sign
    Counts[1][at] = 0; // error: differ in sign
}
