// Each atomic method changes its word, and gives what was there.
// u0: 12*7 0*5
// out: 8 14 6 10 10 12 10  12 12 12 12 12

RWByteAddressBuffer Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    uint old[5];
    Out.InterlockedAnd(0, 10, old[0]);
    Out.InterlockedOr(4, 10, old[1]);
    Out.InterlockedXor(8, 10, old[2]);
    Out.InterlockedExchange(12, 10, old[3]);
    Out.InterlockedCompareStore(16, 12, 10);
    Out.InterlockedCompareStore(20, 11, 10);
    Out.InterlockedCompareExchange(24, 12, 10, old[4]);
    for (uint i = 0; i < 5; ++i) Out.Store(28 + 4 * i, old[i]);
}
