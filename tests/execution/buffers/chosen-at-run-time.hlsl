// A local buffer may be assigned on many paths, so long as all lead to one global.
// in: 2 30 40 50
// out: 30 120

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

StructuredBuffer<uint> source() { return In; }

[numthreads(1, 1, 1)]
void main() {
    StructuredBuffer<uint> a = In, b = source();
    StructuredBuffer<uint> current = In[0] > 1 ? a : b;
    Out[0] = current[1];
    uint sum = 0;
    for (uint i = 0; i <= In[0]; ++i) {
        sum += current[1 + i];
        if (sum > 50) current = b;
    }
    Out[1] = sum;
}
