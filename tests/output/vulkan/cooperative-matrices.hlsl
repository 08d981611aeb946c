// Cooperative matrices are loaded, converted, multiplied and stored through the standard header.
// only: spirv
// args: -fspv-target-env=vulkan1.3
// spirv has: OpCapability CooperativeMatrixKHR
// spirv has: OpCooperativeMatrixMulAddKHR
// spirv has: MatrixASignedComponentsKHR
// spirv has: OpUConvert

#include <vk/khr/cooperative_matrix.h>

RWStructuredBuffer<uint> Values;

[numthreads(32, 1, 1)]
void main() {
    using A = vk::khr::CooperativeMatrixA<uint, vk::ScopeSubgroup, 8, 8>;
    using B = vk::khr::CooperativeMatrixB<int64_t, vk::ScopeSubgroup, 8, 8>;
    using Sum = vk::khr::CooperativeMatrixAccumulator<int64_t, vk::ScopeSubgroup, 8, 8>;
    A a = A::Load<vk::CooperativeMatrixLayoutRowMajorKHR>(Values, 0, 8);
    Sum sum = vk::khr::cooperativeMatrixMultiplyAdd(a.cast<int64_t>(), B::Splat(2), Sum::Splat(1));
    sum.Store<vk::CooperativeMatrixLayoutColumnMajorKHR>(Values, 64, 16);
}
