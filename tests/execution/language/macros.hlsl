// What the preprocessor makes reaches the compiler, with the flags' definitions and the predefined ones.
// args: -D SCALE=3 -DENABLED
// model: 6.1
// in: 4
// out: 12 9 61 2021

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

#define JOIN(a, b) a##b
#define ADD(first, ...) (first __VA_OPT__(+ JOIN(su, m)(uint2(__VA_ARGS__))))

uint sum(uint2 v) { return v.x + v.y; }

[numthreads(1, 1, 1)]
void main() {
#if defined(ENABLED) && __SHADER_TARGET_STAGE == __SHADER_STAGE_COMPUTE && __HLSLC__
    Out[0] = ADD(In[0]) * SCALE;
#endif
    Out[1] = ADD(In[0], 2, 3);
    Out[2] = __SHADER_TARGET_MAJOR * 10 + __SHADER_TARGET_MINOR;
    Out[3] = __HLSL_VERSION;
}
