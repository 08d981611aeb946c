// both: -T lib_6_6 -fspv-target-env=universal1.5

vector<float, 2, 2> v; // error: too many template arguments for 'vector'

vector<float, 5> v; // error: a vector of more than 4 components needs Shader Model 6.9

matrix<float, 0, 2> m; // error: a matrix's size must be between 1 and 4

vector<float2, 2> v; // error: the components of a vector or matrix must be scalars, not 'float2'

vector<2, 2> v; // error: this template argument must be a type

vector<float, int> v; // error: this template argument must be an integer constant

StructuredBuffer b; // error: 'StructuredBuffer' needs template arguments

StructuredBuffer<Texture2D> b; // error: 'Texture2D<float4>' is or holds an object, so it cannot be an element here

struct S;
StructuredBuffer<S> b; // error: the type 'S' is incomplete here

ConstantBuffer<float4> b; // error: a constant or texture buffer must hold a struct, not 'float4'

Texture2D<double4> t; // error: an element of a texture or typed buffer must fit in 16 bytes, and 'double4' does not

Texture2D<float[2]> t; // error: an element of a texture or typed buffer must be a scalar or a vector, not 'float[2]'

struct S { float a; int b; };
Buffer<S> b; // error: an element of a texture or typed buffer must be a scalar or a vector, not 'S'

FeedbackTexture2D<float> t; // error: expected SAMPLER_FEEDBACK_MIN_MIP or SAMPLER_FEEDBACK_MIP_REGION_USED

struct S { float a : A; };
void f(InputPatch<S> p); // error: too few template arguments for 'InputPatch'

struct S { float a : A; };
void f(InputPatch<S, 33> p); // error: a patch must have between 1 and 32 control points

void f() { dx::HitObject h; }

void f() { EmptyNodeInput i; }

// Each kind of object is named in a message as it is written.

void f(Buffer<int> b) { int a = b; } // error: cannot convert from 'Buffer<int>' to 'int'

void f(RasterizerOrderedTexture2DArray<float2> t) { int a = t; } // error: cannot convert from 'RasterizerOrderedTexture2DArray<float2>' to 'int'

void f(RWByteAddressBuffer b) { int a = b; } // error: cannot convert from 'RWByteAddressBuffer' to 'int'

void f(AppendStructuredBuffer<int> a, ConsumeStructuredBuffer<int> c) { a = c; } // error: cannot convert from 'ConsumeStructuredBuffer<int>' to 'AppendStructuredBuffer<int>'

struct S { int a; };
void f(ConstantBuffer<S> c, TextureBuffer<S> t) { min(c, t); } // error: no overload of 'min' takes (ConstantBuffer<S>, TextureBuffer<S>)

void f(SamplerState s, SamplerComparisonState c) { s = c; } // error: cannot convert from 'SamplerComparisonState' to 'SamplerState'

void f(RaytracingAccelerationStructure s, RayQuery<1> q) { s = q; } // error: cannot convert from 'RayQuery<1>' to 'RaytracingAccelerationStructure'

void f(FeedbackTexture2DArray<SAMPLER_FEEDBACK_MIN_MIP> t) { int a = t; } // error: cannot convert from 'FeedbackTexture2DArray' to 'int'

struct S { int a : A; };
void f(InputPatch<S, 3> i, OutputPatch<S, 4> o, inout LineStream<S> s) { mad(i, o, s); } // error: no overload of 'mad' takes (InputPatch<S, 3>, OutputPatch<S, 4>, LineStream<S>)

void f() { min(ResourceDescriptorHeap[0], SamplerDescriptorHeap[0]); } // error: no overload of 'min' takes (resource heap entry, sampler heap entry)

void f(half2x3 m, min16int i, uint8_t4_packed p) { abs(m, i, p, 1.5, "text"); } // error: no overload of 'abs' takes (half2x3, min16int, uint8_t4_packed, literal float, string)

// dxil: -T lib_6_6

void f() { Texture2D t = SamplerDescriptorHeap[0]; } // error: cannot convert from 'sampler heap entry' to 'Texture2D<float4>'

GlobalRootSignature g; // error: the subobject 'g' needs a list in braces

GlobalRootSignature g = {"UAV(u0)", "UAV(u1)"}; // error: wrong number of values for a GlobalRootSignature

GlobalRootSignature g = {1}; // error: this part of a subobject must be a string

void f() { RaytracingPipelineConfig c = {1}; } // error: a subobject must be one global variable

RaytracingPipelineConfig c = {-1}; // error: this part of a subobject must not be negative or above 32 bits

RaytracingPipelineConfig c = {1};
int f() { return c; } // error: 'c' is not supported: it belongs to the host, as a subobject

LocalRootSignature l = {"UAV(x0)"}; // error: invalid root signature: expected a 'u' register or one of flags, visibility, space in UAV, found 'x0'

// spirv: -T lib_6_6 -fspv-target-env=universal1.5

static SubpassInput<float> s; // error: a subpass input cannot be 'static'

void f(SubpassInputMS<float> s, vk::SampledTexture2D<float> t) { s = t; } // error: cannot convert from 'vk::SampledTexture2D<float>' to 'SubpassInputMS<float>'

vk::integral_constant<float, 1> c; // error: the type 'vk::integral_constant<float, 1>' is incomplete here

vk::Literal<int> l; // error: the argument of vk::Literal must be a vk::integral_constant

vk::SpirvOpaqueType<21, 32> t; // error: an operand must be a type; wrap a value in vk::integral_constant

vk::Missing m; // error: no member named 'Missing' in 'vk'

void f(vk::BufferPointer<int> p, vk::SpirvOpaqueType<26> t) { p = t; } // error: cannot convert from 'vk::SpirvType<26>' to 'vk::BufferPointer<int>'

void f() { vk::reinterpret_pointer_cast<int>(1); } // error: 'reinterpret_pointer_cast' takes one vk::BufferPointer

struct A { int a; };
struct B { int b; };
void f(vk::BufferPointer<A> p) { vk::static_pointer_cast<B>(p); } // error: a static cast must be to 'A' or to one of its bases

// dxil: -T lib_6_8

void f() { RayQuery<0, 1> q; } // error: query flags need Shader Model 6.9

// spirv: -T lib_6_9

void f() { RayQuery<0, 1> q; } // error: opacity micromaps are not supported in SPIR-V

void f() {} // error: Vulkan needs an entry point, and no function in the library has [shader]
