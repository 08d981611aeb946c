// dxil: -T cs_6_6

[numthreads(1025, 1, 1)] void main() {} // error: the group's width is 1025, and must be from 1 to 1024

[numthreads(1, 0, 1)] void main() {} // error: the group's height is 0, and must be from 1 to 1024

[numthreads(1, 1, 65)] void main() {} // error: the group's depth is 65, and must be from 1 to 64

[numthreads(64, 32, 1)] void main() {} // error: the number of threads in the group is 2048, and must be from 1 to 1024

RWBuffer<float> b;
[numthreads(3, 1, 1)] void main() { b[0] = ddx(b[1]); } // error: derivatives need whole quads: a group that is a multiple of 4 by 1 by 1, or even in width and height

[numthreads(1, 1, 1)] void main(uint a : A) {} // error: 'A' is not valid as this input of a compute shader // note: the semantic is here

[numthreads(1, 1, 1)] void main(uint a : SV_GroupIndex, uint b : SV_GroupIndex) {}

[numthreads(1, 1, 1)] void main(uint4 a : SV_GroupID) {} // error: 'SV_GroupID' must be a scalar or a vector of up to three components

[numthreads(1, 1, 1)] void main() { discard; } // error: a compute shader cannot use 'discard'

// dxil: -T cs_6_5

RWBuffer<float> b;
[numthreads(4, 1, 1)] void main() { b[0] = ddx(b[1]); } // error: derivatives in a compute shader need Shader Model 6.6

// dxil: -T vs_6_0

groupshared float a;
float main() : A { return a; } // error: a vertex shader has no groupshared memory

void main(float a : A, float b : A0) {} // error: the semantic 'A0' is used twice

void main(float a : SV_Teapot) {} // error: 'SV_Teapot' is not a system value // note: the semantic is here

void main(uint a : SV_ViewID) {} // error: 'SV_ViewID' needs Shader Model 6.1 // note: the semantic is here

void main(uint a : SV_VertexID1) {} // error: the index of 'SV_VertexID' may be at most 0

void main(uint a[2] : SV_VertexID) {} // error: 'SV_VertexID' cannot be an array or a matrix

void main(float a : A_SEMANTIC_WHOSE_NAME_GOES_ON_AND_ON_FOR_MORE_THAN_SIXTY_FOUR_LETTERS) {} // error: a semantic may have at most 64 characters

int main() : SV_ClipDistance { return 1; } // error: 'SV_ClipDistance' must be made of floats

void main(out float4 a[2] : SV_ClipDistance, out float b : SV_CullDistance) { a[0] = a[1] = b = 1; } // error: 'SV_CullDistance' does not fit in the two registers that clip and cull distances may use

// dxil: -T ps_6_1

void main(uint a : SV_Coverage, uint b : SV_InnerCoverage) {} // error: a pixel shader cannot read both 'SV_Coverage' and 'SV_InnerCoverage' // note: the semantic is here

void main(float a : SV_IsFrontFace) {} // error: 'SV_IsFrontFace' must be bool or uint

void main(nointerpolation float3 a : SV_Barycentrics) {} // error: 'SV_Barycentrics' cannot be 'nointerpolation'

void main(float3 a : SV_Barycentrics0, float3 b : SV_Barycentrics1) {} // error: of two 'SV_Barycentrics' inputs, exactly one must be 'noperspective'

void main(out float a : SV_Depth, out float b : SV_DepthLessEqual) { a = b = 1; } // error: a pixel shader can write only one kind of depth

float main(float4 p : SV_Position) : SV_DepthLessEqual { return p.z; } // error: 'SV_Position' must be 'centroid' or 'sample' when the output depth is conservative

float main(nointerpolation float a : A) : SV_Target { return GetAttributeAtVertex(a, 3); } // error: the vertex must be a constant from 0 to 2

float4 main(float4 p : SV_Position) : SV_Target { return EvaluateAttributeCentroid(p); } // error: 'SV_Position' cannot be evaluated at another position

float main(float a : A) : SV_Target { return EvaluateAttributeCentroid(a + 1); } // error: attribute evaluation can only be done on values taken directly from inputs

float main(float a[2] : A) : SV_Target { int i = 2; return a[i]; } // warning: this index becomes 2, which is outside 0 to 1 [-Windex-out-of-range]

// dxil: -T gs_6_0

struct V { float a : A; };
[maxvertexcount(1)] void main(inout PointStream<V> s) {}

[maxvertexcount(1)] void main(point float a[1] : A) {} // error: a geometry shader needs an output stream

struct V { float a : A; };
[maxvertexcount(1025)] void main(point V v[1], inout PointStream<V> s) {} // error: [maxvertexcount] is 1025, and must be from 0 to 1024

struct V { float4 a : A; };
[maxvertexcount(257)] void main(point V v[1], inout PointStream<V> s) {} // error: the number of components in all output vertices is 1028, and must be from 0 to 1024

struct V { float a : A; };
[maxvertexcount(1), instance(33)] void main(point V v[1], inout PointStream<V> s) {} // error: [instance] is 33, and must be from 1 to 32

struct V { float a : A; };
[maxvertexcount(1)] void main(point V v[1], inout PointStream<V> s, inout LineStream<V> t) {} // error: a geometry shader with several streams can only write points

struct V { float a : A; };
[maxvertexcount(1)] void main(point V v[1], inout PointStream<V> s) { int i = 1; s.Append(v[i]); } // warning: this index becomes 1, which is outside 0 to 0 [-Windex-out-of-range] // error: there are only 1 input vertices

// dxil: -T lib_6_3

struct V { float a : A; };
[shader("geometry"), maxvertexcount(1)] void f(point V v[1], inout PointStream<V> s, inout PointStream<V> t) {} // error: a geometry shader in a library can have only one stream

[shader("amplification")] [numthreads(1, 1, 1)] void main() {} // error: a amplification shader needs Shader Model 6.5 // error: an amplification shader must call 'DispatchMesh'

// dxil: -T hs_6_0

float f() : A { return 1; }
[domain("isoline"), partitioning("integer"), outputtopology("line"), outputcontrolpoints(2), patchconstantfunc("f")]
void main() {} // error: the patch-constant function must give 'SV_TessFactor'

void f(out float e[3] : SV_TessFactor) { e[0] = e[1] = e[2] = 1; } // error: this domain has 2 of 'SV_TessFactor', not 3
[domain("isoline"), partitioning("integer"), outputtopology("line"), outputcontrolpoints(2), patchconstantfunc("f")]
void main() {}

void f(out float e[2] : SV_TessFactor) { e[0] = e[1] = 1; }
[maxtessfactor(65)] [domain("isoline"), partitioning("integer"), outputtopology("line"), outputcontrolpoints(2), patchconstantfunc("f")]
void main() {} // error: [maxtessfactor] must be from 1 to 64

void f(out float e[2] : SV_TessFactor) { e[0] = e[1] = 1; }
[domain("isoline"), partitioning("integer"), outputtopology("triangle_cw"), outputcontrolpoints(2), patchconstantfunc("f")]
void main() {} // error: the tessellator cannot make this [outputtopology] from this [domain]

void f(uint id : SV_OutputControlPointID, out float e[2] : SV_TessFactor) { e[0] = e[1] = id; } // error: a patch-constant function has no 'SV_OutputControlPointID'
[domain("isoline"), partitioning("integer"), outputtopology("line"), outputcontrolpoints(2), patchconstantfunc("f")]
void main() {}

struct V { float4 a[32] : A; };
void f(out float e[2] : SV_TessFactor) { e[0] = e[1] = 1; }
[domain("isoline"), partitioning("integer"), outputtopology("line"), outputcontrolpoints(32), patchconstantfunc("f")]
V main() { return (V)0; } // error: the number of components in all output control points is 4096, and must be from 0 to 3968

// dxil: -T ds_6_0

[domain("isoline")] float main(float3 at : SV_DomainLocation, float e[2] : SV_TessFactor) : A { return at.z; }

// dxil: -T as_6_5

[numthreads(1, 1, 1)] void main() {} // error: the size of the payload in bytes is 0, and must be from 4 to 16384 // error: an amplification shader must call 'DispatchMesh'

struct P { int a; };
[numthreads(1, 1, 1)] void main() { P p = {1}; DispatchMesh(1, 1, 1, p); DispatchMesh(1, 1, 1, p); } // error: 'DispatchMesh' may be called only once

struct P { int a[4097]; };
groupshared P p;
[numthreads(1, 1, 1)] void main() { DispatchMesh(1, 1, 1, p); } // error: the size of the payload in bytes is 16388, and must be from 4 to 16384

// dxil: -T ms_6_5

[numthreads(1, 1, 1), outputtopology("point")] void main() {}

[numthreads(129, 1, 1), outputtopology("line")] void main() {} // error: the group's width is 129, and must be from 1 to 128

struct V { float4 p : SV_Position; };
[numthreads(1, 1, 1), outputtopology("triangle")]
void main(out vertices V v[257]) { SetMeshOutputCounts(0, 0); } // error: 'v' has 257 elements, and may have at most 256

[numthreads(1, 1, 1), outputtopology("triangle")]
void main(out indices uint3 i[257]) { SetMeshOutputCounts(0, 0); } // error: 'i' has 257 elements, and may have at most 256

struct V { float4 a[9] : A; };
[numthreads(1, 1, 1), outputtopology("triangle")]
void main(out vertices V v[256]) { SetMeshOutputCounts(0, 0); } // error: the size of the outputs in bytes is 36864, and must be from 0 to 32768

struct V { float4 a[8] : A; };
struct P { int a[4096]; };
[numthreads(1, 1, 1), outputtopology("triangle")]
void main(in payload P p, out vertices V v[256]) { SetMeshOutputCounts(0, 0); } // error: the size of the outputs and the payload in bytes is 49152, and must be from 0 to 48128

struct V { float4 a[20] : A; };
struct P { float4 b[20] : B; };
[numthreads(1, 1, 1), outputtopology("triangle")]
void main(out vertices V v[1], out primitives P p[1]) { SetMeshOutputCounts(0, 0); } // error: the number of rows of vertex and primitive outputs is 40, and must be from 0 to 32

[numthreads(1, 1, 1), outputtopology("triangle")]
void main(out indices uint3 i[1]) { SetMeshOutputCounts(0, 1); i[0].x = 1; } // error: a primitive's indices must be written all at once

struct V { float a : A; };
[numthreads(1, 1, 1), outputtopology("triangle")]
void main(out vertices V v[2]) { SetMeshOutputCounts(2, 0); v[0].a = v[1].a; } // error: this output cannot be read

[numthreads(1, 1, 1), outputtopology("triangle_cw")] void main() {} // error: a mesh shader's [outputtopology] must be "line" or "triangle"

// dxil: -T ds_6_0

[domain("quad")]
float main(float3 at : SV_DomainLocation, float e[4] : SV_TessFactor, float i[2] : SV_InsideTessFactor) : A { // error: a location in a quad has only two components
    return at.z;
}

// dxil: -T hs_6_0

struct V { float a : A; };
struct W { float b : B; };
void f(OutputPatch<W, 2> p, out float e[2] : SV_TessFactor) { e[0] = e[1] = p[0].b; } // error: the hull shader has no output 'B' for its patch-constant function to read
[domain("isoline"), partitioning("integer"), outputtopology("line"), outputcontrolpoints(2), patchconstantfunc("f")]
V main(InputPatch<V, 2> p) { return p[0]; }

// dxil: -T ps_6_0

float main(float4 a[33] : A) : SV_Target { return a[0].x; } // error: 'A' does not fit in the 32 registers of a signature

// dxil: -T vs_6_0

void main(out float a[2] : A) { int i = 2; a[0] = a[1] = 0; a[i] = 1; } // warning: this index becomes 2, which is outside 0 to 1 [-Windex-out-of-range]

// dxil: -T as_6_5

struct P { int a; };
[numthreads(1, 1, 1)] void main(uint id : SV_GroupID) { P p = {1}; if (id) DispatchMesh(1, 1, 1, p); } // error: 'DispatchMesh' must be called on every path
