// both: -T cs_6_6

[numthreads(1, 1, 1)] void main() { uint a = 0; InterlockedAdd(a, 1); } // error: an atomic operation needs a scalar in groupshared memory or in a writable resource

RWTexture2D<uint2> t;
[numthreads(1, 1, 1)] void main() { InterlockedAdd(t[uint2(0, 0)].x, 1); } // error: an atomic operation needs a scalar in groupshared memory or in a writable resource

[numthreads(1, 1, 1)] void main() { float a, b; ProcessIsolineTessFactors(1, 1, a, b); } // error: 'ProcessIsolineTessFactors' can only be used in a hull shader

struct S { int a; void set() { a = 1; } }; // error: this is read-only, and cannot be modified
StructuredBuffer<S> b;
[numthreads(1, 1, 1)] void main() { b[0].set(); }

struct S { int a[3000000]; };
struct T { float a[3000000]; };
groupshared S s;
groupshared T t;
[numthreads(1, 1, 1)] void main() { t = (T)s; } // error: the value is too large to convert: it has more than 262144 components

int f(int a) { return f(a); } // error: 'f' calls itself, and HLSL has no recursion // note: the call is here
[numthreads(1, 1, 1)] void main() { f(1); }

[numthreads(1, 1, 1)] void main() { RWBuffer<int> b; b[0] = 1; } // error: this resource is used before it is given a value

[numthreads(1, 1, 1)] void main() { "text"; } // warning: this value is not used [-Wunused-value] // error: a string cannot be used here

// dxil: -T cs_6_6

[numthreads(1, 1, 1)] void main() { printf("text"); } // error: 'printf' is not supported in DXIL

// spirv: -T cs_6_6

RWStructuredBuffer<uint> b;
[numthreads(1, 1, 1)] void main() { uint status; b[0] = b.Load(1, status); } // error: SPIR-V gives no residency status for a structured or byte-address buffer

RWBuffer<uint> b;
[numthreads(1, 1, 1)] void main() { b[0] = GetRenderTargetSampleCount(); } // error: 'GetRenderTargetSampleCount' is not supported in SPIR-V

[numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) { vk::ext_execution_mode(id); } // error: this argument must be a constant

[numthreads(1, 1, 1)] void main() { vk::RawBufferStore(0, 1, 3); } // error: the alignment must be a constant power of two

// dxil: -T cs_6_6

struct S { Texture2D t[100000]; };
S s; // error: resources in structs and blocks need bounded arrays, with at most 65536 parts in all
[numthreads(1, 1, 1)] void main() {}

RWByteAddressBuffer b;
struct S { int a[300000]; };
[numthreads(1, 1, 1)] void main() { b.Store(0, b.Load<S>(4).a[0]); } // error: one load or store can move at most 1048576 bytes

// spirv: -T cs_6_6

[[vk::ext_storage_class(2)]] RWBuffer<int> b : register(u0); // error: a variable with vk::ext_storage_class is bound with [[vk::binding]], not with a register
[numthreads(1, 1, 1)] void main() { b[0] = 1; }

[numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) { vk::ext_execution_mode_id(38, id, 1, 1); } // error: an execution mode needs constant arguments, and an entry point to apply to

RWByteAddressBuffer b;
[numthreads(1, 1, 1)] void main() { b.Store(0, b.Load<vk::BufferPointer<int> >(8)); } // error: only numbers can be kept in a byte-address buffer // error: only numbers can be kept in a byte-address buffer

// spirv: -T cs_6_0

[numthreads(1, 1, 1)] void main() { printf("%u", (void)1); } // error: no overload of 'printf' takes (string, void)

// spirv: -T cs_6_5 -fspv-target-env=vulkan1.2

RaytracingAccelerationStructure scene;
[numthreads(1, 1, 1)] void main() { RayQuery<0> query; query.TraceRayInline(scene, 0x400, 0xff, (RayDesc)0); } // error: this ray flag needs a capability for opacity micromaps, from [[vk::ext_capability]]

struct Link { uint weight; SamplerState nearest; };
RWBuffer<uint> b;
[numthreads(1, 1, 1)] void main() { Link link = vk::RawBufferLoad<Link>(0); b[0] = link.weight; } // error: memory at an address cannot hold a resource

RaytracingAccelerationStructure scene;
[[vk::ext_capability(5381)]] [[vk::ext_extension("SPV_EXT_opacity_micromap")]]
[numthreads(1, 1, 1)] void main() { RayQuery<0> query; query.TraceRayInline(scene, 0x400, 0xff, (RayDesc)0); }

// spirv: -T ps_6_6 -fspv-use-descriptor-heap -fspv-target-env=vulkan1.3

Texture2D t;
float4 main() : SV_Target { SamplerState s = ResourceDescriptorHeap[1]; return t.Sample(s, 0); } // error: samplers, and nothing else, must come from SamplerDescriptorHeap
