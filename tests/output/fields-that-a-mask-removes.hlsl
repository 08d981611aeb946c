// As in DXC's DXIL, a buffer is unused if it gives only bits that are masked away, or only factors of a NaN. A root signature
// then need not bind it.
// only: dxil

cbuffer Flags : register(b0) { uint Coverage; float Scale; };
RWStructuredBuffer<uint> Out : register(u0);

[RootSignature("UAV(u0)")]
[numthreads(1, 1, 1)]
void main() {
    uint packed = Out[0] << 1 | (Coverage > 3 ? 1 : 0);
    Out[1] = packed & 0xfffe;
    Out[2] = asuint(Scale * asfloat(0x7fc00000));
}
