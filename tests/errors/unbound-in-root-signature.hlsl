// A shader may use only what its root signature binds.
// only: dxil

RWBuffer<uint> Out : register(u1); // error: root signature

[RootSignature("DescriptorTable(UAV(u0))")]
[numthreads(1, 1, 1)]
void main() {
    Out[0] = 1;
}
