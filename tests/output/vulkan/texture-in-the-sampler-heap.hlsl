// The heap that the source names gives the binding.
// only: spirv
// model: 6.6
// spirv has: %SamplerDescriptorHeap = OpVariable
// spirv lacks: ResourceDescriptorHeap

[numthreads(1, 1, 1)]
void main() {
    RWBuffer<uint> target = SamplerDescriptorHeap[3];
    target[0] = 1;
}
