// Loading four components from a typed view needs a device feature, which SFI0 records.
// only: dxil
// parts: SFI0 ISG1 OSG1 PSV0 HASH DXIL
// part SFI0: 0x800 0

RWBuffer<float4> Values;

[numthreads(1, 1, 1)]
void main() {
    Values[0] = Values[1];
}
