// A small literal compares as unsigned in a 32-bit atomic, and as signed in a 64-bit one.
// model: 6.6
// u0: -9 -1 -9 -1 -9 -9
// out: 3 0 -9 -1 -9 3

RWByteAddressBuffer Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Out.InterlockedMax64(0, 3);
    Out.InterlockedMin64(8, 3);
    Out.InterlockedMax(16, 3);
    Out.InterlockedMin(20, 3);
}
