// both: -T lib_6_6 -fspv-target-env=universal1.5

struct S { int a; };
void f(S s) { s = -s; } // error: '-' needs a scalar, vector or matrix, not 'S'

struct S { int a; };
void f(S s) { s = s + s; } // error: '+' needs a scalar, vector or matrix, not 'S'

float f(float a) { return ~a; } // error: '~' needs integers, not 'float'

float f(float a) { return a & 1; } // error: '&' needs integers

float f(float a) { return a << 1; } // error: '<<' needs integers

void f(bool b) { b++; } // error: a value of type 'bool' cannot be incremented or decremented

void f(bool b) { b += 1; } // error: '+=' cannot be applied to a 'bool'

void f(int3 a, int2 b) { a += b; } // error: cannot convert from 'int2' to 'int3'

void f(float2x2 m, float3 v) { m = m + v; } // error: the shapes of the operands (float2x2, float3) do not match

min16int f(min16int a) { return a / a; } // error: signed minimum-precision integers cannot be divided; cast to 'int'

double f(double a) { return a % a; } // error: '%' is not available for 'double'; cast to 'float'

bool2 f(bool2 a) { return a && a; } // error: the operands of '&&' must be scalars; for vectors and matrices, use and()

bool2 f(bool2 a) { return a || a; } // error: the operands of '||' must be scalars; for vectors and matrices, use or()

int2 f(bool2 c) { return c ? 1 : 2; } // error: the condition of '?:' must be a scalar; for vectors and matrices, use select()

struct S { int a; };
void f(bool c, S s) { s = c ? s : 1; } // error: the results of '?:' (S, literal int) have different types

float3 f(float2 v) { return v; } // error: cannot convert from 'float2' to 'float3'

float f(float2 v) { return v.z; } // error: 'z' is not a valid swizzle of 'float2'

float2 f(float2 v) { return v.xg; } // error: 'xg' is not a valid swizzle of 'float2'

float f(float2x2 m) { return m._m22; } // error: '_m22' is not a valid swizzle of 'float2x2'

float f(float2 v) { return v[2]; } // error: index 2 is out of bounds for 'float2'

float f(float a[2]) { return a[2]; } // error: index 2 is out of bounds for 'float[2]'

float f(float a[2], int2 i) { return a[i]; } // error: an index must be a scalar, not 'int2'

float f(float a[2], SamplerState s) { return a[s]; } // error: an index must be a number, not 'SamplerState'

float f(float a) { return a[0]; } // error: 'float' cannot be indexed

float4 f(TextureCube t) { return t[uint3(0, 0, 0)]; } // error: 'TextureCube<float4>' cannot be indexed

float4 f(RWTexture2D<float4> t) { return t.mips[0][uint2(0, 0)]; } // error: no field named 'mips' in 'RWTexture2D<float4>'

uint f(float a[2]) { return a.Length; } // error: an array has a 'Length' only with -HV 2016

uint f() { return sizeof(Texture2D); } // error: 'Texture2D<float4>' has no size

void f(int a) { a + 1 = 2; } // error: this expression is a value, so it cannot be modified

void f(int2 v) { v.xx = 1; } // error: a swizzle that repeats a component cannot be modified

void f() { const int a = 1; a = 2; } // error: 'a' is constant, so it cannot be modified

static const int2 a = 1;
void f() { a.x = 2; } // error: 'a' is constant, so it cannot be modified

int a;
void f() { a = 1; } // error: 'a' is a uniform, so it cannot be modified; a global variable needs 'static'

void f(StructuredBuffer<int> b) { b[0] = 1; } // error: 'StructuredBuffer<int>' is read-only

struct S { int a; };
ConstantBuffer<S> c;
void f() { c.a = 1; } // error: 'ConstantBuffer<S>' is read-only

struct S { int a : A; };
void f(InputPatch<S, 3> p) { p[0].a = 1; } // error: a patch is read-only

uint f() { return 0x100000000u; } // warning: this literal is cut to 32 bits; a 64-bit one needs the suffix 'll' or 'ull' [-Wliteral-range]

// both: -T lib_6_6 -fspv-target-env=universal1.5 -HV 2018

int3 f(bool2 c, int3 a) { return c ? a : a; } // error: the condition of '?:' must have the shape of its results

// Calls of intrinsics and methods.
// both: -T lib_6_8 -fspv-target-env=universal1.5

float f() { return sin(); } // error: no overload of 'sin' takes ()

float f(float a) { return sin<float>(a); } // error: 'sin' takes no template arguments here

double f(float a) { return fma(a, a, a); } // error: no overload of 'fma' takes (float, float, float)

float3 f(float2 a) { return cross(a, a); } // error: no overload of 'cross' takes (float2, float2)

float f(float2 v) { return determinant(v); } // error: no overload of 'determinant' takes (float2)

void f(float a) { sincos(a, 1, 2); } // error: this expression is a value, so it cannot be modified

uint3 f(uint3 a) { return AddUint64(a, a); } // error: AddUint64 takes uint2 or uint4 operands

float4 f(Texture2D t) { return t.Lod(0); } // error: no method named 'Lod' in 'Texture2D<float4>'; did you mean 'Load'?

float4 f(Texture2D t, SamplerComparisonState s) { return t.Sample(s, 0); } // error: no overload of 'Sample' takes (SamplerComparisonState, literal int)

float4 f(Texture3D t, SamplerState s) { return t.Gather(s, 0); } // error: no method named 'Gather' in 'Texture3D<float4>'

void f(SamplerState s) { s.Load(0); } // error: no method named 'Load' in 'SamplerState'

uint4 f(Texture2D<float> t, SamplerState s) { return t.GatherRaw(s, 0); } // error: GatherRaw needs a texture of unsigned integers, not 'Texture2D<float>'

uint f(ByteAddressBuffer b) { return b.Load<int, int>(0); } // error: 'Load' takes one type as its template argument

uint2 f(ByteAddressBuffer b) { return b.Load2<int>(0); } // error: 'Load2' takes no template arguments here

struct S { Texture2D t; };
S f(ByteAddressBuffer b) { return b.Load<S>(0); } // error: 'S' is or holds an object, so it cannot be loaded or stored

void f(ByteAddressBuffer b) { b.Store(0, 1); } // error: no method named 'Store' in 'ByteAddressBuffer'

struct S { uint a : 4; };
groupshared S s;
void f() { InterlockedAdd(s.a, 1); } // error: a bit field cannot be changed atomically

// dxil: -T lib_6_8

void f() { Barrier(0x100, 0); } // error: these flags must be 0, or ALL_MEMORY or a combination of the *_MEMORY flags

void f() { Barrier(0, 0x100); } // error: these flags must be 0, or a combination of GROUP_SYNC and the *_SCOPE flags that the shader model has

void f(Texture2D t) { Barrier(t, 0); } // error: no overload of 'Barrier' takes (Texture2D<float4>, literal int)

// both: -T lib_6_6 -fspv-target-env=universal1.5

static float a = 1.5f32; // warning: the suffix 'f32' belongs to HLSL 202x [-Whlsl-202x-extensions]
static float b = 1.5f16; // warning: the suffix 'f16' belongs to HLSL 202x [-Whlsl-202x-extensions] // error: the suffix 'f16' needs -enable-16bit-types

namespace a { enum class E { one }; }
namespace b { enum class E { one }; }
a::E f(b::E e) { return e; } // error: cannot convert from 'b::E' to 'a::E' without a cast

void f() { struct S { int a; }; S outer; { struct S { int b, c; }; S inner = outer; } } // error: cannot convert from 'S' to 'S #2'

void f(int a) {
    if (a) { // note: this '{' seems to lack its '}'
        a++;
    a--;
}
void g() {} // error: expected ';', found '{'
