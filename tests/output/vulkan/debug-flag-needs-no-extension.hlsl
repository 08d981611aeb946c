// only: spirv
// args: -Zi
// spirv has: OpSource HLSL 600 %1 "
// spirv lacks: OpExtension "SPV

RWStructuredBuffer<uint> Out;

[numthreads(1, 1, 1)]
void main() { Out[0] = 1; }
