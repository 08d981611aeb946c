// A shader that is linked from three libraries, one of them DXC's, computes what one file does.
// libraries: SHADER BY_DXC SHADING
// model: 6.3
// spirv args: -fspv-target-env=vulkan1.2
// in: 3 5
// out: 27 63 8 16 1018 1026

#ifndef SHADER
#ifndef BY_DXC
#ifndef SHADING
#define ONE_FILE
#endif
#endif
#endif

struct Span { int2 ends; int steps[2]; };
int weigh(Span span, int2x3 weights);
void shade(inout int total, out int2 pair);

StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);

#if defined(BY_DXC) || defined(ONE_FILE)
export int weigh(Span span, int2x3 weights) {
    int sum = 0;
    [loop] for (int i = span.ends.x; i < span.ends.y; i++)
        sum += span.steps[i & 1] * weights[i & 1][2] + In[0];
    return sum;
}
#endif

#if defined(SHADING) || defined(ONE_FILE)
static int calls = In[0] + In[1];
export void shade(inout int total, out int2 pair) {
    total += calls;
    pair = int2(calls, calls * 2);
}
#endif

#if defined(SHADER) || defined(ONE_FILE)
[shader("compute")]
[numthreads(1, 1, 1)]
void main() {
    Span span = {int2(In[0], In[1]), {1, 3}};
    int2x3 weights = {1, 2, 3, 4, 5, 6};
    Out[0] = weigh(span, weights);
    span.ends.x = 1;
    span.steps[0] = 2;
    Out[1] = weigh(span, weights) + 3;
    int total = 1010;
    int2 pair;
    shade(total, pair);
    Out[2] = pair.x;
    Out[3] = pair.y;
    Out[4] = total;
    shade(total, pair);
    Out[5] = total;
}
#endif
