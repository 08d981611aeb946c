// spirv: -T cs_6_6

FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> t; // error: Vulkan has no feedback textures
[numthreads(1, 1, 1)] void main() {}

RWBuffer<double> b; // error: Vulkan's images cannot have elements of type double
[numthreads(1, 1, 1)] void main() { b[0] = 1; }

[[vk::combinedImageSampler, vk::binding(0)]] Texture2D t; // error: no [[vk::combinedImageSampler]] sampler has binding 0 in set 0
[numthreads(1, 1, 1)] void main() {}

struct S { int a; [[vk::offset(0)]] int b; }; // error: 'a' at offset 0 overlaps another member
RWStructuredBuffer<S> b;
[numthreads(1, 1, 1)] void main() { b[0].b = 1; }

struct S { [[vk::offset(2)]] int a; }; // error: 'a' is misaligned at offset 2; it could be at 4
RWStructuredBuffer<S> b;
[numthreads(1, 1, 1)] void main() { b[0].a = 1; }

struct S { float4 a[200000000]; };
RWStructuredBuffer<S> b; // error: this buffer is larger than 2 GiB
[numthreads(1, 1, 1)] void main() { b[0].a[0] = 1; }

struct S { bool a[100000]; };
RWStructuredBuffer<S> b;
groupshared S s;
[numthreads(1, 1, 1)] void main() { b[0] = s; } // error: the value is too large to copy to or from a buffer whole

Texture2D t;
RWBuffer<float4> b;
[numthreads(1, 1, 1)] void main(uint2 id : SV_GroupID) { b[0] = t.Load(0, id); } // error: the offset must be a constant

Texture2D t;
SamplerComparisonState s;
RWBuffer<float4> b;
[numthreads(1, 1, 1)] void main() { b[0] = t.GatherCmpGreen(s, 0, 0); } // error: Vulkan can compare only the red channel in a gather

Texture2D<uint> t;
SamplerState s;
RWBuffer<uint> b;
[numthreads(1, 1, 1)] void main() { b[0] = t.GatherRaw(s, 0).x; } // error: 'GatherRaw' is not supported in SPIR-V

[[vk::image_format("rgba8ui")]] RWBuffer<uint> b;
[numthreads(1, 1, 1)] void main() { InterlockedAdd(b[0], 1); } // error: an atomic operation needs an image whose format has one 32- or 64-bit channel

groupshared float a;
[numthreads(1, 1, 1)] void main() { InterlockedCompareStoreFloatBitwise(a, 1, 2); } // error: Vulkan can compare and exchange a float only in a byte-address buffer

RWBuffer<uint> b;
[numthreads(1, 1, 1)] void main() { b[0] = WaveGetLaneIndex(); } // error: wave operations need -fspv-target-env=vulkan1.1 or later

[numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) { Barrier(id, 0); } // error: a barrier's flags must be constants

struct S { [[vk::ext_decorate_id(1, 2)]] int a; };
RWStructuredBuffer<S> b; // error: vk::ext_decorate_id cannot be applied to a member
[numthreads(1, 1, 1)] void main() { b[0].a = 1; }

[[vk::ext_instruction(1)]] void f([[vk::ext_reference]] Texture2D t);
[numthreads(1, 1, 1)] void main() { Texture2D t = ResourceDescriptorHeap[0]; f(t); } // error: this refers to no memory // error: only a global resource can be passed by reference

struct S { int2x2 m; };
RWStructuredBuffer<S> b;
[[vk::ext_instruction(1)]] void f([[vk::ext_reference]] int2 row);
[numthreads(1, 1, 1)] void main() { f(b[0].m[0]); } // error: a row of a column-major integer matrix has no address

// spirv: -T cs_6_6 -enable-16bit-types

RWBuffer<half> b; // error: Vulkan's images cannot have 16-bit float elements; use float or min16float
[numthreads(1, 1, 1)] void main() { b[0] = 1; }

// spirv: -T cs_6_6 -fspv-target-env=vulkan1.2

[numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) { RayQuery<0> a, b; if (id) a = b; a.Abort(); } // error: a RayQuery cannot be chosen at run time

[numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) { RayQuery<0> a, b; [branch] if (id) { a = b; a.Abort(); } a.Abort(); } // error: a RayQuery cannot be chosen at run time

[numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) { RayQuery<0> a, b; while (a.Proceed()) a = b; } // error: a RayQuery cannot be carried from one iteration to the next

[numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) { RayQuery<0> all[2]; all[id].Abort(); } // error: a RayQuery cannot be chosen at run time

// spirv: -T lib_6_6 -fspv-target-env=universal1.5

export float4 f(Texture2D t) { return t.Load(0); } // error: in SPIR-V, a resource cannot be passed to or from an exported function

// spirv: -T cs_6_6 -fspv-flatten-resource-arrays

RWBuffer<int> b[100000]; // error: cannot flatten an array of over 4096 resources
[numthreads(1, 1, 1)] void main() { b[0][0] = 1; }

// spirv: -T cs_6_6 -fspv-use-vulkan-memory-model

[numthreads(1, 1, 1)] void main() {} // error: the Vulkan memory model needs -fspv-target-env=vulkan1.1 or later

// spirv: -T cs_6_6 -fspv-target-env=vulkan1.1 -fspv-use-vulkan-memory-model

[numthreads(1, 1, 1)] void main() {}

// spirv: -T cs_6_6 -fvk-bind-register u0 0 1 2

RWBuffer<int> b; // error: -fvk-bind-register needs a register on every resource
[numthreads(1, 1, 1)] void main() { b[0] = 1; }

RWBuffer<int> b : register(u1); // error: no -fvk-bind-register names this resource's register
[numthreads(1, 1, 1)] void main() { b[0] = 1; }

int a; // error: -fvk-bind-register needs -fvk-bind-globals
RWBuffer<int> b : register(u0);
[numthreads(1, 1, 1)] void main() { b[0] = a; }

RWStructuredBuffer<int> b : register(u0); // error: with -fvk-bind-register, a counter needs [[vk::counter_binding]]
[numthreads(1, 1, 1)] void main() { b.IncrementCounter(); }

[numthreads(1, 1, 1)] void main() { RWBuffer<int> b = ResourceDescriptorHeap[0]; b[0] = 1; } // error: -fvk-bind-register needs -fvk-bind-resource-heap

// spirv: -T cs_6_6

// spirv: -T cs_6_6 -fspv-extension=SPV_KHR_multiview

RWBuffer<uint> b;
[numthreads(1, 1, 1)] void main() { b[0] = uint(vk::ReadClock(vk::SubgroupScope)); } // error: this needs SPV_KHR_shader_clock, which -fspv-extension does not permit
