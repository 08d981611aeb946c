// Debug information names files, lines, inlined functions and variables, and changes no result.
// only: spirv
// args: -fspv-debug=vulkan-with-source
// in: 3.0 1.0 8.0 2.0
// out: 1.0 8.0 2.0
// spirv has: OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
// spirv has: DebugInlinedAt %uint_25
// spirv has: %uint_16 %uint_16
// spirv has: DebugTypeComposite
// spirv has: DebugValue

StructuredBuffer<float> In : register(t0);
RWStructuredBuffer<float> Out : register(u0);

struct Range { float low, high; };

void widen(inout Range range, float value) {
    range.low = min(range.low, value);
    range.high = max(range.high, value);
}

[numthreads(1, 1, 1)]
void main() {
    Range range = {In[0], In[0]};
    float recent[2] = {0, 0};
    [loop] for (uint i = 1; i < 4; ++i) {
        widen(range, In[i]);
        recent[i % 2] = In[i];
    }
    Out[0] = range.low;
    Out[1] = range.high;
    Out[2] = recent[uint(In[1])];
}
