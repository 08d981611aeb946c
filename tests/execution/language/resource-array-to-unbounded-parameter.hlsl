// An array of resources of any length can be passed to an unbounded parameter.
// t0: 5
// t0: 7
// out: 7

StructuredBuffer<int> In[2] : register(t0);
RWStructuredBuffer<int> Out : register(u0);

int first(StructuredBuffer<int> buffers[], uint which) {
    return buffers[which][0];
}

[numthreads(1, 1, 1)]
void main() {
    Out[0] = first(In, 1);
}
