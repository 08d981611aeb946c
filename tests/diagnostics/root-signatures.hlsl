// dxil: -T ps_6_0

[RootSignature("RootFlags(0), RootFlags(0)")] void main() {} // error: invalid root signature: RootFlags is given twice

[RootSignature("RootFlags(TEAPOT)")] void main() {} // error: invalid root signature: expected a root signature flag, found 'TEAPOT'

[RootSignature("Teapot(b0)")] void main() {} // error: invalid root signature: expected RootFlags, RootConstants, CBV, SRV, UAV, DescriptorTable or StaticSampler, found 'Teapot'

[RootSignature("CBV(t0)")] void main() {} // error: invalid root signature: expected a 'b' register or one of flags, visibility, space in CBV, found 't0'

[RootSignature("CBV(b0, space = 1, space = 2)")] void main() {} // error: invalid root signature: space is given twice in CBV

[RootSignature("CBV(b0, space = 1.5)")] void main() {} // error: invalid root signature: expected an unsigned 32-bit integer, found '1.5'

[RootSignature("CBV(b0, space = 0xfffffff0)")] void main() {} // error: invalid root signature: expected an unsigned 32-bit integer, found '0xfffffff0'

[RootSignature("CBV(b0, visibility = TEAPOT)")] void main() {} // error: invalid root signature: expected a shader visibility, found 'TEAPOT'

[RootSignature("CBV(b0, flags = TEAPOT)")] void main() {} // error: invalid root signature: expected a root descriptor flag, found 'TEAPOT'

[RootSignature("CBV(b0, flags = DATA_VOLATILE | DATA_STATIC)")] void main() {} // error: invalid root signature: the descriptor for b0 in space 0 has more than one DATA flag

[RootSignature("CBV(b0), RootConstants(num32BitConstants = 1, b0)")] void main() {} // error: invalid root signature: b0 in space 0 is bound twice

[RootSignature("RootConstants(b0)")] void main() {} // error: invalid root signature: RootConstants needs num32BitConstants

[RootSignature("DescriptorTable(Teapot(t0))")] void main() {} // error: invalid root signature: expected CBV, SRV, UAV, Sampler or visibility in DescriptorTable, found 'Teapot'

[RootSignature("DescriptorTable(SRV(t0), visibility = SHADER_VISIBILITY_ALL, visibility = SHADER_VISIBILITY_ALL)")] void main() {} // error: invalid root signature: visibility is given twice in DescriptorTable

[RootSignature("DescriptorTable(SRV(t0), Sampler(s0))")] void main() {} // error: invalid root signature: the range from s0 in space 0 mixes samplers with other descriptors in one table

[RootSignature("DescriptorTable(SRV(t0, numDescriptors = unbounded), UAV(u0))")] void main() {} // error: invalid root signature: the range from u0 in space 0 is appended to an unbounded range

[RootSignature("DescriptorTable(SRV(t0, numDescriptors = 0))")] void main() {} // error: invalid root signature: the range from t0 in space 0 has no descriptors

[RootSignature("DescriptorTable(Sampler(s0, flags = DATA_STATIC))")] void main() {} // error: invalid root signature: the range from s0 in space 0 holds samplers, which take no DATA flag

[RootSignature("DescriptorTable(SRV(t0, flags = DATA_VOLATILE | DATA_STATIC))")] void main() {} // error: invalid root signature: the range from t0 in space 0 has more than one DATA flag

[RootSignature("DescriptorTable(SRV(t0, flags = DESCRIPTORS_VOLATILE | DATA_STATIC))")] void main() {} // error: invalid root signature: the range from t0 in space 0 cannot be both DESCRIPTORS_VOLATILE and DATA_STATIC

[RootSignature("StaticSampler(s0, mipLODBias = 16)")] void main() {} // error: invalid root signature: the static sampler s0 in space 0 needs a mipLODBias from -16 to 15.99

[RootSignature("StaticSampler(s0, filter = FILTER_ANISOTROPIC, maxAnisotropy = 17)")] void main() {} // error: invalid root signature: the static sampler s0 in space 0 needs a maxAnisotropy of at most 16

[RootSignature("StaticSampler(s0, addressU = TEAPOT)")] void main() {} // error: invalid root signature: expected a texture address mode, found 'TEAPOT'

[RootSignature("StaticSampler(s0, comparisonFunc = TEAPOT)")] void main() {} // error: invalid root signature: expected a comparison function, found 'TEAPOT'

[RootSignature("StaticSampler(s0, borderColor = TEAPOT)")] void main() {} // error: invalid root signature: expected a border color, found 'TEAPOT'

Texture2D t : register(t0); // error: 't' (t0 in space 0) is bound to a root descriptor, which can only be a raw or structured buffer without a counter
[RootSignature("SRV(t0)")] float4 main() : SV_Target { return t.Load(0); }

// dxil: -T ps_6_0 -force-rootsig-ver rootsig_1_0

[RootSignature("CBV(b0, flags = DATA_STATIC)")] void main() {} // error: invalid root signature: descriptor flags need version 1.1
