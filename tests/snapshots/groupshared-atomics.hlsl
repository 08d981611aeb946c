// both: -T cs_6_0
RWByteAddressBuffer Total;
groupshared uint Largest;

[numthreads(8, 4, 1)]
void main(uint thread : SV_GroupIndex) {
    InterlockedMax(Largest, thread);
    GroupMemoryBarrierWithGroupSync();
    Total.InterlockedAdd(4, Largest);
}
