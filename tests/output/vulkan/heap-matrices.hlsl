// A buffer of matrices from the heap has the default orientation, as a bound one has.
// only: spirv
// model: 6.6
// args: -Zpr
// spirv has: ColMajor
// spirv lacks: RowMajor

RWStructuredBuffer<float> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    StructuredBuffer<float4x4> matrices = ResourceDescriptorHeap[1];
    Out[0] = matrices[0][0][1];
}
