// dxil: -T ps_6_0
float Level;

[RootSignature("RootConstants(num32BitConstants = 1, b0), DescriptorTable(SRV(t0, numDescriptors = 2))")]
float main() : SV_Target {
    return Level;
}
