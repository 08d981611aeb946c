// Written bindings come first, then shifted registers; the rest fill the gaps, and lazy counters and heaps come last.
// only: spirv
// model: 6.6
// args: -fvk-t-shift 10 all -fvk-t-shift 20 1
// spirv has: OpDecorate %Written Binding 0
// spirv has: OpDecorate %Shifted Binding 12
// spirv has: OpDecorate %InSpace Binding 22
// spirv has: OpDecorate %Counted Binding 1
// spirv has: OpDecorate %Last Binding 3
// spirv has: OpDecorate %counter_var_Counted Binding 4
// spirv has: OpDecorate %ResourceDescriptorHeap Binding 5
// spirv lacks: %Unused

RWStructuredBuffer<float> Counted;
Buffer<float> Unused;
Buffer<float> Shifted : register(t2);
Buffer<float> InSpace : register(t2, space1);
[[vk::binding(0)]] Buffer<float> Written : register(t7);
Buffer<float> Last;

[numthreads(1, 1, 1)]
void main() {
    Buffer<float> fromHeap = ResourceDescriptorHeap[0];
    Counted[Counted.IncrementCounter()] = Shifted[0] + InSpace[0] + Written[0] + Last[0] + fromHeap[0];
}
