// The 64-bit atomic methods work on both words at once.
// model: 6.6
// u0: -1 1  12 12  12 12  12 12  12 12  12 12  12 12  0*4
// out: 0 2  8 4  14 13  6 9  10 5  10 5  12 12  12 12 12 12

RWByteAddressBuffer Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    const uint64_t value = 0x50000000aull, present = 0xc0000000cull;
    uint64_t exchanged, compared;
    Out.InterlockedAdd64(0, 1);
    Out.InterlockedAnd64(8, value);
    Out.InterlockedOr64(16, value);
    Out.InterlockedXor64(24, value);
    Out.InterlockedExchange64(32, value, exchanged);
    Out.InterlockedCompareStore64(40, present, value);
    Out.InterlockedCompareExchange64(48, 12, value, compared);
    Out.Store<uint64_t>(56, exchanged);
    Out.Store<uint64_t>(64, compared);
}
