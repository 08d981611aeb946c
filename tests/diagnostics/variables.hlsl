// both: -T lib_6_6 -fspv-target-env=universal1.5

void v; // error: the type 'void' is incomplete here

static int a[]; // error: the array 'a' needs a length or an initialiser

static int a[0]; // error: an array size must be positive

static int a[-1]; // error: an array size must be positive

static int a[0x7fffffffffff]; // error: the array is too large

static int a[2][]; // error: an array cannot have elements of type 'int[]'

int n;
static int a[n]; // error: an array size must be an integer constant

static extern int a; // error: a variable cannot be both 'static' and 'extern' or 'uniform'

static int a; // note: the earlier definition is here
static float a; // error: redefinition of 'a'

extern float a;
extern float a;

void f() { groupshared int a; } // error: 'groupshared' is not a valid modifier for a local variable

void f() { int a : A; } // error: a local variable cannot have a semantic, a register or a packoffset

void f() { const int a; }

void f() { void a[2]; } // error: an array cannot have elements of type 'void'

globallycoherent Texture2D t; // error: 'globallycoherent' needs a writable resource, not 'Texture2D<float4>'

reordercoherent RWTexture2D<float> t;

typedef int Count : COUNT; // error: a typedef cannot have a semantic, a register or an initialiser

typedef static int Count; // error: 'static' is not a valid modifier for a typedef

typedef int Count;
typedef int Count;

typedef int Count;
typedef float Count; // error: redefinition of 'Count'

string s; // error: the string 's' must be initialised with one literal

string s = 1; // error: a string's initialiser must be a string

static const string s = "text";

texture t; // warning: this effect object is ignored [-Weffects-syntax]

RWBuffer<float> ResourceDescriptorHeap; // error: from Shader Model 6.6, this name is a descriptor heap and cannot be declared

int Count;
Count a; // error: unknown type 'Count'

int<2> a; // error: 'int' is not a template

unsigned float a; // error: 'float' cannot be unsigned

static unsigned int3 a;
static unsigned int64_t b;

row_major column_major float2x2 m; // error: 'row_major' and 'column_major' cannot be combined

row_major float2 v; // error: only a matrix has an orientation, and 'float2' is not one

unorm snorm float a; // error: 'unorm' and 'snorm' cannot be combined

unorm int a; // error: 'unorm' and 'snorm' need a floating-point type, not 'int'

int16_t a; // error: unknown type 'int16_t'; 16-bit types need -enable-16bit-types

static min10float a; // warning: 'min10float' is promoted to 'min16float' [-Wconversion]
static min12int b; // warning: 'min12int' is promoted to 'min16int' [-Wconversion]

static int2 a = {1, 2, 3}; // error: too many values for 'int2': it has 2 and got 3

static int3 a = {1, 2}; // error: too few values for 'int3': it has 3 and got 2

static int a[] = {}; // error: this list does not give the array a length

static int a[2] = {1, "two"}; // error: a value of type 'string' cannot be used here

void g();
void f() { int a[1] = {g()}; } // error: a value of type 'void' cannot be used here

struct S { Texture2D t; int a; };
Texture2D t;
void f() { S s = {1, t}; } // error: these values do not line up with the parts of 'S'

struct S { int a, b; };
void f() { S s = S(1, 2); } // error: 'S' has no constructor; use a cast or a list in braces

void f() { SamplerState s = SamplerState(); } // error: 'SamplerState' is made from exactly one value

void f() { float3 v = float3(1, 2); } // error: too few values for 'float3': it has 3 and got 2

void f() { int2 a; a = {1, 2}; } // error: expected an expression, found '{'

_Static_assert(sizeof(int) == 8, "an int has 4 bytes"); // error: static assertion failed: an int has 4 bytes

_Static_assert(false, ""); // error: static assertion failed

int a;
_Static_assert(a, "unknown"); // error: a static assertion needs a constant

static const struct S { int a; }; // warning: 'const' is ignored, because no variable is declared [-Wmissing-declarations]

// dxil: -T lib_6_6

struct S { Texture2D t; };
ConstantBuffer<S> buffers[2]; // error: an array of constant or texture buffers cannot hold resources

void f() { vk::RawBufferLoad(0); } // error: namespace 'vk' exists only with -spirv

// dxil: -T lib_6_6 -HV 202x

void f() { auto a; } // error: 'a' needs an initialiser to take its type from

// both: -T lib_6_6 -fspv-target-env=universal1.5

Texture2D t : register(t1x); // error: 't1x' is not a register: expected a letter and a number

static int a;
template <typename T> struct S { typename T::a b; }; // error: no member named 'a' in 'U'
struct U { static const int a = 1; };
S<U> s; // note: in the instantiation of 'S<U>' requested here

texture t; // warning: this effect object is ignored [-Weffects-syntax]
void f() { t; } // error: 't' is not supported: it belongs to the effects framework

sampler2D s; // warning: this effect object is ignored [-Weffects-syntax]
float4 f() { return tex2D(s, 0); } // error: 's' is not supported: it belongs to the effects framework

static RayQuery<0> q = RayQuery<0>(); // error: a temporary 'RayQuery<0>' can exist only in a function
