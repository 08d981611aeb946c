// only: spirv

static const uint Table[70000] = {7, (uint[69999])1};
RWStructuredBuffer<uint> Out;

[numthreads(1, 1, 1)]
void main() { Out[0] = Table[Out[1]]; } // error: at most 65532 elements
