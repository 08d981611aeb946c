// A function that is not inlined takes a copy of an element, which is then copied back.
// only: spirv
// in: 1 5
// out: 1 12 3 7 14

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[noinline] uint add(inout uint total, uint amount) {
    total += amount;
    return total;
}

[numthreads(1, 1, 1)]
void main() {
    uint values[3] = {1, 2, 3}, whole = In[1];
    Out[3] = add(values[In[0]], In[1]);
    add(whole, 9);
    add(values[In[0]], 5);
    for (uint i = 0; i < 3; i++) Out[i] = values[i];
    Out[4] = whole;
}
