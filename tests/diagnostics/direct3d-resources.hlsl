// dxil: -T cs_6_6

RWTexture2DMS<float> t; // error: a writable multisampled texture needs Shader Model 6.7
[numthreads(1, 1, 1)] void main() { t[uint2(0, 0)] = 1; } // error: 'textureStoreSample' needs Shader Model 6.7

RWBuffer<float> b;
cbuffer C { float4 a[4097]; }; // error: this constant buffer has 65552 bytes, and the most is 65536
[numthreads(1, 1, 1)] void main() { b[0] = a[0].x; }

struct S { float a[513]; };
RWStructuredBuffer<S> b; // error: an element of this structured buffer has 2052 bytes, and the most is 2048
[numthreads(1, 1, 1)] void main() { b[0].a[0] = 1; }

globallycoherent RWStructuredBuffer<int> b; // error: a buffer with a counter cannot be 'globallycoherent' or 'reordercoherent'
[numthreads(1, 1, 1)] void main() { b.IncrementCounter(); }

RWBuffer<int> all[] : register(u0);
RWBuffer<int> b; // error: space 0 has no room left for 'b'
[numthreads(1, 1, 1)] void main() { b[0] = all[0][0]; }

RWBuffer<int> b[2];
[numthreads(1, 1, 1)] void main() { int i = 2; b[i][0] = 1; } // warning: this index becomes 2, which is outside 0 to 1 [-Windex-out-of-range] // error: the index 2 is out of range for 'b'

Texture2D<int> t;
SamplerState s;
RWBuffer<int> b;
[numthreads(1, 1, 1)] void main() { b[0] = t.SampleLevel(s, 0, 0); } // error: a texture of 'int' cannot be sampled before Shader Model 6.7

Texture2D<double> t;
SamplerState s;
RWBuffer<float> b;
[numthreads(1, 1, 1)] void main() { b[0] = (float)t.Gather(s, 0).x; } // error: a texture of 'double' cannot be gathered

RasterizerOrderedBuffer<int> b; // error: only a pixel shader can use a rasterizer-ordered view
[numthreads(1, 1, 1)] void main() { b[0] = 1; }

groupshared float a[9000];
[numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) { InterlockedExchange(a[id], 1, a[0]); } // error: the size of the groupshared memory in bytes is 36000, and must be from 0 to 32768

RWBuffer<int> b;
[numthreads(1, 1, 1)] void main() { b[0] = 1; while (true) b[0]++; } // error: this loop never ends

// dxil: -T cs_6_5

RWStructuredBuffer<uint64_t> b;
[numthreads(1, 1, 1)] void main() { InterlockedAdd(b[0], 1); } // error: 64-bit atomic operations need Shader Model 6.6

[numthreads(1, 1, 1)] void main() { RWBuffer<int> b = ResourceDescriptorHeap[0]; b[0] = 1; } // error: the descriptor heaps need Shader Model 6.6

// dxil: -T cs_6_4

RWBuffer<uint4> b;
[numthreads(1, 1, 1)] void main() { b[0] = WaveMatch(b[1].x); } // error: 'waveMatch' needs Shader Model 6.5

// dxil: -T cs_6_8

RWTexture2DMS<uint> t;
[numthreads(1, 1, 1)] void main() { InterlockedAdd(t[uint2(0, 0)], 1); } // error: Direct3D has no atomic operations on multisampled textures

[numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) { Barrier(id, 0); } // error: a barrier's flags must be constants that the shader model has

// dxil: -T cs_6_8 -validator-version 1.7

[numthreads(1, 1, 1)] void main() {} // error: Shader Model 6.8 needs validator version 1.8

// dxil: -T ps_6_7

Texture2D t;
SamplerState s;
float4 main(float2 uv : UV) : SV_Target { return t.SampleBias(s, uv, 16); }

Texture2D t;
SamplerComparisonState s;
float main(float2 uv : UV) : SV_Target { return t.CalculateLevelOfDetail(s, uv); } // error: a comparison sampler's level of detail needs Shader Model 6.8

// dxil: -T lib_6_5

Texture2D t;
export Texture2D f() { return t; } // error: a function that is not inlined can take or return a resource or a hit object only in a lib_6_x library // error: a resource or a ray query cannot be passed to another shader, or to a function that is not inlined

export bool f() { return IsHelperLane(); } // error: outside an entry point, 'IsHelperLane' needs Shader Model 6.6

export void f() { SetMeshOutputCounts(1, 1); } // error: 'setMeshOutputCounts' can only be used in an entry point, or in a function that is inlined there

struct P { RWBuffer<int> b; };
void g(inout P p); // error: a function that is not inlined can take or return a resource or a hit object only in a lib_6_x library
RWBuffer<int> b;
export void f() { P p = {b}; g(p); } // error: a function that is not inlined can take or return a resource or a hit object only in a lib_6_x library

// dxil: -T cs_6_5

RWStructuredBuffer<int> b;
[numthreads(1, 1, 1)] void main() { b.IncrementCounter(); b.DecrementCounter(); } // error: a shader may increment a buffer's counter or decrement it, but not both

// dxil: -T cs_6_6

static float a[5000000]; // error: this is too large for DXIL: it has more than 4194304 components
groupshared float b[5000000];
[numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) { a[id] = 1; b = a; } // error: this is too large for DXIL: it has more than 4194304 components // error: this is too large for DXIL: it has more than 4194304 components

RWBuffer<int> a, b;
[numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
    RWBuffer<int> chosen = a;
    if (id) chosen = b; // note: which resource it is depends on this
    chosen[0] = 1; // error: local resource is not guaranteed to map to one global resource
}

RWBuffer<int> b;
[numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) { [unroll] for (uint i = 0; i < id; i++) b[i] = 1; } // error: could not unroll loop: its number of iterations is not known at compile time; give a bound with [unroll(n)], or remove the attribute

RWBuffer<int> a : register(u0), b : register(u0); // error: 'b' at u0 overlaps 'a' at u0 in space 0
[numthreads(1, 1, 1)] void main() { a[0] = b[0]; }

// dxil: -T lib_6_9

export float f(dx::HitObject hit) { return hit.GetRayTMin(); } // error: a function that is not inlined can take or return a resource or a hit object only in a lib_6_x library

RWBuffer<uint> b;
[shader("raygeneration")] void f() { b[0] = dx::HitObject::MakeNop().LoadLocalRootTableConstant(6); } // error: the offset of a root constant must be a multiple of 4

// dxil: -T ps_6_1

float4 main(float4 many[31] : MANY, uint last : LAST, uint view : SV_ViewID) : SV_Target { return view; } // error: the input signature is full, and 'SV_ViewID' needs one row of it
