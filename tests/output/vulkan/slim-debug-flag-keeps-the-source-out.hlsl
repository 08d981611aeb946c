// only: spirv
// args: -Zs
// spirv lacks: secret

RWStructuredBuffer<uint> Out;

[numthreads(1, 1, 1)]
void main() { Out[0] = 1; /* secret */ }
