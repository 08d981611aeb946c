// Carries, masked differences, colours as bytes, and logic on vectors.
// model: 6.6
// in: 0xffffffff 1 2 3  0x00030201 0x04030201 0x08070605  1.0 0.5 0.25 0.0  -1 2 0x180
// out: 1 5  10 23 36 49  63 127 255 0  1 0 0  1 1 0  0x018002ff

ByteAddressBuffer In : register(t0);
RWByteAddressBuffer Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    source_mark();
    Out.Store2(0, AddUint64(In.Load2(0), In.Load2(8)));
    // The reference's top byte is zero, so only three bytes count. Each later window is one more in each of them.
    Out.Store4(8, msad4(In.Load(16), In.Load2(20), uint4(10, 20, 30, 40)));
    Out.Store4(24, D3DCOLORtoUBYTE4(In.Load<float4>(28)));
    bool3 a = In.Load3(4) < 3, b = In.Load3(4) == 1;
    Out.Store3(40, and(a, b));
    Out.Store3(52, or(a, b));
    Out.Store(64, pack_s8(int4(In.Load<int3>(44), 1)));
}
