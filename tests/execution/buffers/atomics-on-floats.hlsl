// Floats are exchanged and compared by their bits, so a negative zero is not zero.
// only: dxil
// model: 6.6
// u0: 1.5 1.5 0x80000000 0 0
// u1: 1.5 0x80000000 0
// out: 2.5 2.5 0x80000000 1.5 0x80000000
// out u1: 2.5 0x80000000 0x80000000

RWByteAddressBuffer Bytes : register(u0);
RWStructuredBuffer<float> Floats : register(u1);

[numthreads(1, 1, 1)]
void main() {
    float old[3];
    Bytes.InterlockedExchangeFloat(0, 2.5, old[0]);
    Bytes.InterlockedCompareStoreFloatBitwise(4, 1.5, 2.5);
    Bytes.InterlockedCompareExchangeFloatBitwise(8, 0.0, 2.5, old[1]);
    Bytes.Store<float2>(12, float2(old[0], old[1]));
    InterlockedCompareStoreFloatBitwise(Floats[0], 1.5, 2.5);
    InterlockedCompareExchangeFloatBitwise(Floats[1], 0.0, 2.5, old[2]);
    Floats[2] = old[2];
}
