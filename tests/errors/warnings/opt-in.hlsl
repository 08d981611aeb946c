// Warnings that are off until they are named, and that -WX leaves alone.
// args: -Wall -Wextra -Wundef -Wshadow -WX -Wno-error=hlsl-202x-extensions

RWStructuredBuffer<float> Out;
static float level = 2;

#if SHADWOS // warning: 'SHADWOS' is not a macro, so it counts as 0 [-Wundef]
#endif

static float forgotten() { return 1; } // warning: the function 'forgotten' is never used [-Wunused-function]
float saturate(float x) { return x; }
float first(float a, float b) { return a; } // warning: the parameter 'b' is never used [-Wunused-parameter]

[numthreads(1, 1, 1)]
void main(uint idle : SV_GroupIndex) {
    float level = Out[1]; // warning: 'level' hides a global variable [-Wshadow]
    float spare; // warning: the variable 'spare' is never used [-Wunused-variable]
    Out[0] = saturate(first(level, 1)); // warning: [-Whidden-function]
    Out[1] = 1.5f32; // warning: [-Whlsl-202x-extensions]
}
