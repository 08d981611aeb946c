// spirv: -T cs_6_6 -fvk-invert-y

[numthreads(1, 1, 1)] void main() {} // error: -fvk-invert-y is for vertex, domain, geometry and mesh shaders, and libraries

// spirv: -T cs_6_6

RWBuffer<float> b;
[numthreads(3, 1, 1)] void main() { b[0] = ddx(b[1]); } // error: with this [numthreads], a derivative cannot be used in a compute shader

[numthreads(1, 1, 1)] void main() { discard; } // error: discard cannot be used in a compute shader

[numthreads(1, 1, 1)] void main(uint a : A) {} // error: 'A' cannot be this kind of input of a compute shader

RWBuffer<float> b;
[numthreads(1, 1, 1)] void main() { b[0] = RayTMin(); } // error: this ray-tracing function cannot be used in a compute shader

[numthreads(1, 1, 1)] void main(uint4 a : SV_GroupID) {} // error: 'SV_GroupID' has too many components

// spirv: -T vs_6_6

Texture2D t;
SamplerState s;
float4 main() : A { return t.Sample(s, 0); } // error: sampling without a level or gradients cannot be used in a vertex shader

void main() { GroupMemoryBarrierWithGroupSync(); } // error: a barrier that waits for the group cannot be used in a vertex shader

void main() { GroupMemoryBarrier(); } // error: a group memory barrier cannot be used in a vertex shader

void main(float a : A, float b : A0) {}

void main([[vk::location(0)]] float a : A, float b : B) {} // error: 'B' needs [[vk::location]], because others beside it have one

void main([[vk::location(0)]] float a : A, [[vk::location(0)]] float b : B) {} // error: location 0 is already taken by 'A'

void main([[vk::location(4294967295)]] float4 a[2] : A) {}

void main([[vk::location(0)]] uint a : SV_VertexID) {}

[[vk::location(0), vk::index(1)]] float main() : A { return 1; } // error: [[vk::index]] is only for a pixel shader's outputs

float main() : SV_Depth { return 1; } // error: 'SV_Depth' cannot be this kind of output of a vertex shader

float2 main() : SV_Position { return 1; } // error: 'SV_Position' must be a vector of four 32-bit floats

int main() : SV_ClipDistance { return 1; } // error: 'SV_ClipDistance' must be made of floats

void main([[vk::builtin("Teapot")]] int a : A) {} // error: there is no built-in named 'Teapot'

void main([[vk::builtin("DrawIndex")]] float a : A) {} // error: the built-in DrawIndex must be an int or a uint

void main([[vk::builtin("HelperInvocation")]] bool a : A) {} // error: the built-in HelperInvocation cannot be used here in a vertex shader

// spirv: -T ps_6_6

[[vk::location(1), vk::index(1)]] float main() : SV_Target { return 1; } // error: [[vk::index]] needs [[vk::location(0)]]

[[vk::location(0), vk::index(2)]] float main() : SV_Target { return 1; } // error: [[vk::index]] must be 0 or 1

void main(nointerpolation float3 a : SV_Barycentrics) {} // error: SV_Barycentrics cannot be 'nointerpolation'

void main(out float a : SV_Depth, out float b : SV_DepthLessEqual) { a = b = 1; } // error: a pixel shader can have only one depth output

float main() : SV_StencilRef { return 1; }

[[vk::early_and_late_tests, vk::stencil_ref_unchanged_front, vk::stencil_ref_less_equal_front]] void main() {} // error: there can be only one vk::stencil_ref attribute for front faces

[[vk::early_and_late_tests, vk::stencil_ref_unchanged_back, vk::stencil_ref_less_equal_back]] void main() {} // error: there can be only one vk::stencil_ref attribute for back faces

float4 main(float4 p : SV_Position) : SV_Target { return EvaluateAttributeCentroid(p); }

uint main(nointerpolation uint id : SV_PrimitiveID) : SV_Target { return GetAttributeAtVertex(id, 0); } // error: this is not a numeric input with a user's semantic

SubpassInput<float> s; // warning: Vulkan needs [[vk::input_attachment_index]] on a subpass input [-Wvk-attachment-index]
float main() : SV_Target { return s.SubpassLoad(); }

// spirv: -T gs_6_0

struct V { float a : A; };
[maxvertexcount(1)] void main(inout PointStream<V> s) {} // error: a geometry shader needs an input primitive

struct V { float a : A; };
struct W { float b : B; };
[maxvertexcount(1)] void main(point V v[1], inout PointStream<V> s, inout LineStream<W> t) {} // error: all output streams must have the same primitive

// spirv: -T hs_6_0

void f(out float e[2] : SV_TessFactor) { e[0] = e[1] = 1; }
[domain("isoline"), partitioning("pow2"), outputtopology("line"), outputcontrolpoints(2), patchconstantfunc("f")]
void main() {} // error: Vulkan has no pow2 partitioning

// spirv: -T lib_6_3

[shader("raygeneration")] void f() {} // error: ray tracing needs -fspv-target-env=vulkan1.1spirv1.4 or later

// spirv: -T ms_6_5 -fspv-extension=SPV_EXT_mesh_shader

struct V { float4 p : SV_Position; };
[numthreads(1, 1, 1), outputtopology("triangle")]
void main(out vertices V v[3], out indices uint3 i[1]) {} // error: SPV_EXT_mesh_shader needs -fspv-target-env=vulkan1.1spirv1.4 or later

// spirv: -T ms_6_5 -fspv-target-env=vulkan1.3

[numthreads(1, 1, 1), outputtopology("triangle")]
void main(out indices uint3 i[1]) {} // error: a mesh shader needs a 'vertices' output

struct V { float4 p : SV_Position; };
[numthreads(1, 1, 1), outputtopology("triangle")]
void main(out vertices V v[3]) {} // error: a mesh shader needs an 'indices' output

// spirv: -T vs_6_6

void main(out float a : A, out float b : A) { a = b = 1; } // error: the semantic 'A' is used more than once

void main([[vk::builtin("DrawIndex")]] int a : A, [[vk::builtin("DrawIndex")]] uint b : B) {}

// spirv: -T ps_6_6

void main(float a : SV_ShadingRate) {}

double main(double a : A) : SV_Target { return EvaluateAttributeCentroid(a); } // error: Vulkan can evaluate only a 32-bit value that comes straight from an input

// spirv: -T as_6_5 -fspv-target-env=vulkan1.3

struct P { int a; };
groupshared P p[2];
[numthreads(1, 1, 1)] void main() { DispatchMesh(1, 1, 1, p[1]); } // error: in SPIR-V, the payload must be a whole variable

// spirv: -T ms_6_5 -fspv-target-env=vulkan1.3

struct V { float4 p : SV_Position; };
[numthreads(1, 1, 1), outputtopology("triangle")]
void main(out vertices V v[3], out indices uint3 i[1]) { SetMeshOutputCounts(4, 1); } // error: 4 vertices are more than the 3 that are declared
