// both: -T cs_6_6

[numthreads(1, 1, 1)] void mian() {} // error: the entry point 'main' is not defined; did you mean 'mian'?

[numthreads(1, 1, 1)] void main() {} // note: another definition is here
[numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {} // error: the entry point 'main' is overloaded

void main() {} // error: a compute shader needs the attribute [numthreads]

[shader("pixel")] [numthreads(1, 1, 1)] void main() {} // error: this is declared as a pixel shader, but the profile is for a compute shader

[numthreads(1, 1, 1)] int main() : A { return 1; } // error: a compute shader must return void

[numthreads(1, 1, 1)] void main(out uint a : A) { a = 1; } // error: 'a' cannot be an output of a compute shader

[numthreads(1, 1, 1)] void main(uint id) {} // error: 'id' needs a semantic, because it is a stage's input or output

struct V { float a : A; };
[numthreads(1, 1, 1)] void main(inout PointStream<V> s) {} // error: 's' is a stream, which only a geometry shader can have

struct V { float a : A; };
[numthreads(1, 1, 1)] void main(InputPatch<V, 3> p) {} // error: 'p' is an InputPatch, which only a hull or geometry shader can have

struct V { float a : A; };
[numthreads(1, 1, 1)] void main(OutputPatch<V, 3> p) {} // error: 'p' is an OutputPatch, which only a patch-constant function or a domain shader can have

[numthreads(1, 1, 1)] void main(out indices uint3 i[1]) {} // error: 'i' is 'indices', which only a mesh shader can have

// both: -T vs_6_6

[WaveSize(32)] void main() {} // error: only a compute or node shader can have a [WaveSize]

struct V { Texture2D t : T; }; // error: 't' is an object, and cannot be a stage's input or output
void main(V v) {}

void main(float a[] : A) {} // error: 'a' needs a length, because it is a stage's input or output

void main(float4 a[100000] : A) {} // error: 'a' is too large for a stage's signature

// dxil: -T vs_6_6

float4 plane;
[clipplanes(plane)] float main() : A { return 1; } // error: [clipplanes] needs an SV_Position output

// both: -T gs_6_6

struct V { float a : A; };
void main(point V v[1], inout PointStream<V> s) {} // error: a geometry shader needs the attribute [maxvertexcount]

struct V { float a : A; };
[maxvertexcount(1)] void main(point V v, inout PointStream<V> s) {} // error: 'v' must be an array with a length

struct V { float a : A; };
[maxvertexcount(1)] void main(line V v[3], inout PointStream<V> s) {} // error: 'v' has 3 elements, but its primitive has 2 vertices

[maxvertexcount(1)] void main(point float a[1] : A, line float b[2] : B) {} // error: a geometry shader's inputs must all be of one kind of primitive

struct V { float a : A; };
typedef PointStream<V> P;
[maxvertexcount(1)] void main(point V v[1], inout P a, inout P b, inout P c, inout P d, inout P e) {} // error: a geometry shader can have at most 4 streams

struct V { float a : A; };
static PointStream<V> other;
[maxvertexcount(1)] void main(point V v[1], inout PointStream<V> s) { other.Append(v[0]); } // error: a stream must be a parameter of a geometry shader

struct V { float a : A; };
[maxvertexcount(1)] void main(point V v[1], inout PointStream<V> s) { PointStream<V> copy = s; } // error: a stream cannot be copied; pass it as an 'inout' argument

// both: -T hs_6_6

[domain("isoline"), partitioning("integer"), outputtopology("line"), outputcontrolpoints(2), patchconstantfunc("f")] // error: the patch constant function 'f' is not defined
void main() {}

struct V { float a : A; };
void f(out float e[2] : SV_TessFactor) { e[0] = e[1] = 1; }
[domain("isoline"), partitioning("integer"), outputtopology("line"), outputcontrolpoints(2), patchconstantfunc("f")]
void main(InputPatch<V, 2> a, InputPatch<V, 2> b) {} // error: a shader can have only one patch as its input

struct V { float a : A; };
void f(OutputPatch<V, 3> p, out float e[2] : SV_TessFactor) { e[0] = e[1] = 1; } // error: 'p' has 3 control points, but the hull shader has 2
[domain("isoline"), partitioning("integer"), outputtopology("line"), outputcontrolpoints(2), patchconstantfunc("f")]
V main(InputPatch<V, 2> p) { return p[0]; }

// both: -T ms_6_6 -fspv-target-env=vulkan1.3

[numthreads(1, 1, 1)] void main() {} // error: a mesh shader needs the attribute [outputtopology]

struct P { int a; };
[numthreads(1, 1, 1), outputtopology("triangle")]
void main(in payload P a, in payload P b) {} // error: a mesh shader can have only one payload

[numthreads(1, 1, 1), outputtopology("triangle")]
void main(out indices uint2 i[1]) {} // error: the indices of this topology must be an array of uint3

[numthreads(1, 1, 1), outputtopology("triangle")]
void main(out indices uint3 i[1], out indices uint3 j[1]) {} // error: a mesh shader can have only one array each of vertices, primitives and indices

struct P { int a : A; };
[numthreads(1, 1, 1), outputtopology("triangle")]
void main(out indices uint3 i[1], out primitives P p[2]) {} // error: a mesh shader's indices and primitives must have the same length

// both: -T lib_6_6 -fspv-target-env=vulkan1.3

[shader("pixel")] void f() {}
[shader("pixel")] void f(float a : A) {} // error: the library already has an entry point named 'f'

namespace A { [shader("pixel")] void f() {} }
namespace B { [shader("pixel")] void f() {} } // error: there is already an entry point called 'f'

[shader("raygeneration")] void f(int a) {} // error: a raygeneration shader takes no parameters

[shader("miss")] void f(inout int a) {} // error: a miss shader takes one 'inout' struct, with no resources inside

struct P { int a; };
[shader("miss")] void f(P p) {} // error: a miss shader takes one 'inout' struct, with no resources inside

struct P { int a; };
[shader("closesthit")] void f(inout P p) {} // error: a closesthit shader takes an 'inout' struct for the payload and an 'in' struct for the attributes, with no resources inside

struct P { Texture2D t; };
[shader("callable")] void f(inout P p) {} // error: a callable shader takes one 'inout' struct, with no resources inside

[shader("intersection")] int f() { return 1; } // error: a intersection shader must return void
