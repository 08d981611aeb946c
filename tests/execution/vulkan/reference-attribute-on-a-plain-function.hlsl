// The attribute ext_reference means something only on an inline instruction. Elsewhere `in`, `out` and `inout` decide.
// only: spirv
// in: 5
// out: 5 6 8

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

uint copied([[vk::ext_reference]] uint x) { return ++x; }
void changed([[vk::ext_reference]] inout uint x) { ++x; }

[numthreads(1, 1, 1)]
void main() {
    uint x = In[0];
    copied(x);
    Out[0] = x;
    changed(x);
    Out[1] = x;
    Out[2] = copied(x + 1);
}
