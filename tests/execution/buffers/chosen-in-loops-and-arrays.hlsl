// A choice among the buffers of one array may go round a loop, fall through a switch, or come from a local array.
// t0: 10
// t0: 20
// t0: 30
// t0: 40
// t8: 1 3
// out: 60 40 30

StructuredBuffer<uint> Buffers[4] : register(t0);
StructuredBuffer<uint> In : register(t8);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    StructuredBuffer<uint> current = Buffers[0];
    uint sum = 0;
    for (uint i = 1; i <= In[1]; i++) {
        sum += current[0];
        current = Buffers[i];
    }
    Out[0] = sum;

    StructuredBuffer<uint> local[2] = {Buffers[1], Buffers[3]};
    Out[1] = local[In[0]][0];

    current = Buffers[0];
    switch (In[0]) {
    case 1:
        current = Buffers[2];
    case 2:
        Out[2] = current[0];
    }
}
