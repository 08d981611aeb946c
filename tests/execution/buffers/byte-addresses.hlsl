// Loads and stores of one to four words at any multiple of four bytes.
// in: 10 11 12 13 14 15
// out: 15 11 12 13 14 13 12 24

ByteAddressBuffer In : register(t0);
RWByteAddressBuffer Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Out.Store(0, In.Load(20));
    Out.Store4(4, In.Load4(4));
    Out.Store2(20, In.Load3(In.Load(0) - 6).zy);
    uint size;
    In.GetDimensions(size);
    Out.Store(28, size);
}
