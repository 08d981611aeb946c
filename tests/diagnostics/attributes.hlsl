// both: -T lib_6_8 -fspv-target-env=universal1.5

[shader("teapot")] void f() {} // error: "teapot" is not a shader stage

[shader("node")] void f() {} // error: a broadcasting node needs [NodeDispatchGrid] or [NodeMaxDispatchGrid]

[shader("pixel")] [shader("vertex")] void f() {} // error: a function can be a shader of only one stage

[shader(1)] void f() {} // error: this argument must be a string

[numthreads(1, 1)] void f() {} // error: too few arguments for the attribute 'numthreads'

[numthreads(1, 1, -1)] void f() {} // error: this argument must be a constant integer, and not negative

int n;
[numthreads(n, 1, 1)] void f() {} // error: this argument must be a constant integer, and not negative

[numthreads(1, 1, 1)] static int a; // warning: the attribute 'numthreads' does not apply here, and is ignored [-Wignored-attributes]

[earlydepthstencil] struct S {}; // warning: the attribute 'earlydepthstencil' does not apply here, and is ignored [-Wignored-attributes]

[domain("hexagon")] void f() {} // error: "hexagon" is not one of "tri", "quad", "isoline"

[outputcontrolpoints(33)] void f() {} // error: a hull shader has 1 to 32 output control points

float most;
[maxtessfactor(most)] void f() {} // error: this argument must be a constant

[WaveSize(24)] void f() {} // error: a wave size must be a power of two between 4 and 128

[WaveSize(32, 16)] void f() {} // error: the wave sizes must be a minimum, a maximum and a preferred size between them

[WaveSize(16, 32, 64)] void f() {} // error: the wave sizes must be a minimum, a maximum and a preferred size between them

[GroupSharedLimit(1024)] void f() {}

void f(nointerpolation linear float a : A); // error: 'nointerpolation' cannot be combined with another interpolation mode

void f(float a : packoffset(c0)); // error: 'packoffset' applies only to the members of a cbuffer

float4 f() : SV_Target8; // error: the index of SV_Target must be below 8

float a : packoffset(c0); // error: 'packoffset' applies only to the members of a cbuffer

cbuffer C { float a : packoffset(t0); }; // error: 'packoffset' needs a 'c' register, not 't0'

cbuffer C { float a : packoffset(c0.q); }; // error: 'q' is not one component of a register

cbuffer C { float3 a : packoffset(c0.z); }; // error: at this component, a 'float3' would cross into the next register

cbuffer C { float a : packoffset(c0.w); };

Texture2D t : register(x0); // error: 'x0' is not a register: the letter must be b, c, i, s, t or u

Texture2D t : register(t);

Texture2D t : register(u0); // error: this resource needs a 't' register

RWTexture2D<float> t : register(t0); // error: this resource needs a 'u' register

Texture2D t : register(t0, spaceX); // error: 'spaceX' is not a register space: expected 'space' and a number

Texture2D t : register(t0) : register(t1); // error: this register conflicts with an earlier one

int n;
Texture2D t : register(t0[n]); // error: a register's offset must be a constant, and not negative

[[hlslc::access("readonly")]] Texture2D t; // error: hlslc::access applies only to writable textures and typed buffers

struct [raypayload] P { int a; }; // error: the payload field 'a' needs read and write qualifiers

struct [raypayload] P { int a : read(teapot) : write(caller); }; // error: 'teapot' is not one of caller, anyhit, closesthit and miss

struct [raypayload] P { int a : read(caller); }; // error: 'a' is read in a stage that no writer precedes

struct [raypayload] P { int a : write(caller); }; // error: 'a' is written in a stage that no reader follows

struct [raypayload] P { int a : read(anyhit) : write(miss); }; // error: 'a' is read in a stage that no writer precedes

struct [raypayload] P { int a : read(caller) : write(miss); };
struct [raypayload] Q { P p : read(caller) : write(miss); }; // error: 'p' is itself a payload, so it cannot have qualifiers

struct P { int a : read(caller) : write(miss); };

// dxil: -T lib_6_8

struct P { int a; };
[shader("miss")] void f(inout P p) {} // error: 'P' is used as a payload, so it needs [raypayload], or else -disable-payload-qualifiers

StructuredBuffer<int> b : register(s0); // error: this resource needs a 't' register

// dxil: -T cs_6_5

[WaveSize(32)] [numthreads(1, 1, 1)] void main() {} // error: [WaveSize] needs Shader Model 6.6

// dxil: -T cs_6_7

[WaveSize(16, 32)] [numthreads(1, 1, 1)] void main() {} // error: a range of wave sizes needs Shader Model 6.8

// spirv: -T lib_6_8 -fspv-target-env=universal1.5

[[vk::constant_id(0)]] static const int a = 1; // error: a specialisation constant cannot be 'static' or stand in a buffer

[[vk::constant_id(0)]] const int2 a = 1; // error: a specialisation constant must be a scalar, not 'int2'

[[vk::constant_id(0)]] const int a; // error: a specialisation constant needs a constant default value

[[vk::push_constant]] float4 a; // error: a push constant must be a struct or a ConstantBuffer

[[vk::shader_record_ext]] float4 a; // error: a shader record must be a struct, a cbuffer or a ConstantBuffer

struct S { int a; };
[[vk::push_constant, vk::binding(0)]] S s; // error: a push constant or shader record cannot have a vk::binding

[[vk::binding(0)]] float4 a; // error: this variable is placed in $Globals, so it cannot have a vk::binding

[[vk::counter_binding(1)]] StructuredBuffer<int> b; // error: vk::counter_binding applies only to writable structured buffers

[[vk::input_attachment_index(0)]] Texture2D t; // error: vk::input_attachment_index applies only to subpass inputs

[[vk::image_format("rgb7")]] RWTexture2D<float> t; // error: "rgb7" is not an image format

[[vk::location(0)]] Texture2D t;

void f([[vk::builtin("PointSize"), vk::location(0)]] float a : A); // error: a built-in cannot have a location

[[vk::ext_builtin_input(1), vk::ext_builtin_output(1)]] static const float a; // error: a variable cannot be both a built-in input and a built-in output

[[vk::ext_builtin_input(1)]] const float a; // error: a built-in input or output must be 'static'

[[vk::ext_builtin_input(1)]] static float a; // error: a built-in input must be 'const'

[[vk::ext_builtin_input(1)]] static const float a;
[[vk::ext_builtin_output(1)]] static float b; // error: this built-in is already declared in the other direction

[[vk::ext_instruction(1)]] void g([[vk::ext_reference]] int a); // note: candidate 'void g(int)': argument 1 cannot be a 'literal int'
void f() { g(1); } // error: no overload of 'g' takes (literal int)

[[vk::ext_instruction(1)]] void g([[vk::ext_literal]] int a);
void f(int a) { g(a); } // error: argument 1 is a vk::ext_literal, so it must be a constant

// both: -T lib_6_8 -fspv-target-env=universal1.5

[numthreads(1, 1, 1, 1)] void f() {} // error: too many arguments for the attribute 'numthreads'

void f() { [branch] for (;;) break; } // warning: the attribute 'branch' applies only to 'if' and 'switch', and is ignored [-Wattribute-statement]

void f() { [numthreads(1, 1, 1)] if (true) {} } // warning: the attribute 'numthreads' does not apply to a statement, and is ignored [-Wunknown-attributes]

[raypayload] void f() {} // warning: the attribute 'raypayload' does not apply here, and is ignored [-Wignored-attributes]

struct S { uint a : 1.5; }; // error: a bit field's width must be an integer constant

// spirv: -T lib_6_8 -fspv-target-env=universal1.5

[[vk::binding(0)]] void f() {} // error: the attribute 'binding' does not apply to this kind of declaration

[[vk::ext_instruction(1, 2)]] void f(); // error: an instruction set must be a string

vk::integral_constant<uint> c; // error: 'integral_constant' takes an integer type and a value
