// A constant index outside a variable, which only optimising reveals, reads zero and leaves the variable alone.
// only: dxil
// in: 1
// out: 10 11 0 20 21 0

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

groupshared uint common[2];
static uint own[2];

void put(uint index, uint value) {
    common[index] = 10 + value;
    own[index] = 20 + value;
}

void show(uint position, uint index) {
    Out[position] = common[index];
    Out[3 + position] = own[index];
}

[numthreads(1, 1, 1)]
void main() {
    put(In[0] - 1, 0);
    put(In[0], 1);
    put(7, 5);
    show(0, In[0] - 1);
    show(1, In[0]);
    show(2, 9);
}
