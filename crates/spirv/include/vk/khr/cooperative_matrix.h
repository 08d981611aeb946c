// Matrices that the threads of a scope hold and multiply together: SPV_KHR_cooperative_matrix.
#pragma once

#if __SPIRV_MAJOR_VERSION__ == 1 && __SPIRV_MINOR_VERSION__ < 6
#error "cooperative matrices need -fspv-target-env=vulkan1.3"
#endif

#include <vk/opcode_selector.h>

namespace vk {
namespace detail {

static const uint Publish = MemoryAccessNonPrivatePointerMask | MemoryAccessMakePointerAvailableMask;
static const uint Observe = MemoryAccessNonPrivatePointerMask | MemoryAccessMakePointerVisibleMask;

// OpCooperativeMatrixLoadKHR and OpCooperativeMatrixStoreKHR: at an element, with a scope or not, or at a pointer.
template <typename Matrix, typename T> [[vk::ext_instruction(4457)]]
Matrix LoadAt([[vk::ext_reference]] T element, uint layout, uint stride, [[vk::ext_literal]] uint access);
template <typename Matrix, typename T> [[vk::ext_instruction(4457)]]
Matrix LoadAt([[vk::ext_reference]] T element, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);
template <typename Matrix, typename T> [[vk::ext_instruction(4457)]]
Matrix LoadThrough(T pointer, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);

template <typename T, typename Matrix> [[vk::ext_instruction(4458)]]
void StoreAt([[vk::ext_reference]] T element, Matrix value, uint layout, uint stride, [[vk::ext_literal]] uint access);
template <typename T, typename Matrix> [[vk::ext_instruction(4458)]]
void StoreAt([[vk::ext_reference]] T element, Matrix value, uint layout, uint stride, [[vk::ext_literal]] uint access,
             uint scope);
template <typename T, typename Matrix> [[vk::ext_instruction(4458)]]
void StoreThrough(T pointer, Matrix value, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);

// OpCooperativeMatrixMulAddKHR.
template <typename A, typename B, typename C> [[vk::ext_instruction(4459)]]
C MultiplyAdd(A a, B b, C c, [[vk::ext_literal]] uint operands);

// OpAccessChain into a local variable, and OpStore.
template <typename Part, typename Whole> [[vk::ext_instruction(65)]]
Pointer<7, Part> AddressOfPart([[vk::ext_reference]] Whole whole, uint index);
template <typename Address, typename T> [[vk::ext_instruction(62)]]
void Assign(Address address, T value);

} // namespace detail

namespace khr {

template <typename Component, Scope scope, uint rows, uint columns, CooperativeMatrixUse use>
struct CooperativeMatrix {
    // An OpTypeCooperativeMatrixKHR.
    using SpirvMatrixType = SpirvOpaqueType<4456, Component, integral_constant<uint, scope>,
        integral_constant<uint, rows>, integral_constant<uint, columns>, integral_constant<uint, use> >;
    using Arithmetic = util::ArithmeticSelector<Component>;

    static const bool hasSignedIntegerComponentType = detail::Number<Component>::isSigned;

    SpirvMatrixType _matrix;

    [[vk::ext_extension("SPV_KHR_cooperative_matrix")]]
    [[vk::ext_capability(6022)]] // CooperativeMatrixKHR
    [[vk::ext_capability(5345)]] // VulkanMemoryModel
    static CooperativeMatrix Wrap(SpirvMatrixType value) {
        CooperativeMatrix result;
        result._matrix = value;
        return result;
    }

    // Every thread in the scope must give the same value.
    static CooperativeMatrix Splat(Component value) {
        return Wrap(detail::Apply<detail::OpCompositeConstruct, SpirvMatrixType>(value));
    }

    // How many components each thread holds. Get and Set take an index below it.
    static uint GetLength() {
        return detail::Apply<detail::OpCooperativeMatrixLengthKHR, uint>(Splat(0)._matrix);
    }

    Component Get(uint index) {
        SpirvMatrixType copy = _matrix;
        return detail::Apply<detail::OpLoad, Component>(detail::AddressOfPart<Component>(copy, index));
    }

    void Set(Component value, uint index) {
        SpirvMatrixType copy = _matrix;
        detail::Assign(detail::AddressOfPart<Component>(copy, index), value);
        _matrix = copy;
    }

    template <typename To>
    CooperativeMatrix<To, scope, rows, columns, use> cast() {
        using Result = CooperativeMatrix<To, scope, rows, columns, use>;
        using Conversion = util::ConversionSelector<Component, To>;
        return Result::Wrap(Conversion::template Convert<typename Result::SpirvMatrixType>(_matrix));
    }

    // These work on each component.
    CooperativeMatrix negate() { return Wrap(Arithmetic::Negate(_matrix)); }
    CooperativeMatrix operator+(CooperativeMatrix other) { return Wrap(Arithmetic::Add(_matrix, other._matrix)); }
    CooperativeMatrix operator-(CooperativeMatrix other) { return Wrap(Arithmetic::Sub(_matrix, other._matrix)); }
    CooperativeMatrix operator*(CooperativeMatrix other) { return Wrap(Arithmetic::Mul(_matrix, other._matrix)); }
    CooperativeMatrix operator/(CooperativeMatrix other) { return Wrap(Arithmetic::Div(_matrix, other._matrix)); }
    CooperativeMatrix operator*(Component factor) {
        return Wrap(detail::Apply<detail::OpMatrixTimesScalar, SpirvMatrixType>(_matrix, factor));
    }

    // `access` is a mask of MemoryAccessMask. Groupshared memory and the Coherent forms add what coherence needs.
    template <uint access, CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix Load(StructuredBuffer<T> data, uint index, uint stride) {
        return Wrap(detail::LoadAt<SpirvMatrixType>(data[index], layout, stride, access));
    }

    template <uint access, CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix Load(RWStructuredBuffer<T> data, uint index, uint stride) {
        return Wrap(detail::LoadAt<SpirvMatrixType>(data[index], layout, stride, access));
    }

    template <uint access, CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix CoherentLoad(globallycoherent RWStructuredBuffer<T> data, uint index, uint stride) {
        const uint coherent = access | detail::Observe;
        return Wrap(detail::LoadAt<SpirvMatrixType>(data[index], layout, stride, coherent, ScopeQueueFamily));
    }

    template <uint access, CooperativeMatrixLayout layout, typename Address>
    static CooperativeMatrix Load(Address data, uint stride) {
        const uint coherent = access | detail::Observe;
        return Wrap(detail::LoadThrough<SpirvMatrixType>(data, layout, stride, coherent, ScopeWorkgroup));
    }

    template <uint access, CooperativeMatrixLayout layout, typename T>
    void Store(RWStructuredBuffer<T> data, uint index, uint stride) {
        detail::StoreAt(data[index], _matrix, layout, stride, access);
    }

    template <uint access, CooperativeMatrixLayout layout, typename T>
    void CoherentStore(globallycoherent RWStructuredBuffer<T> data, uint index, uint stride) {
        detail::StoreAt(data[index], _matrix, layout, stride, access | detail::Publish, ScopeQueueFamily);
    }

    template <uint access, CooperativeMatrixLayout layout, typename Address>
    void Store(Address data, uint stride) {
        detail::StoreThrough(data, _matrix, layout, stride, access | detail::Publish, ScopeWorkgroup);
    }

    // The same, with no access mask.
    template <CooperativeMatrixLayout layout, typename Data>
    static CooperativeMatrix Load(Data data, uint index, uint stride) { return Load<0, layout>(data, index, stride); }

    template <CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix CoherentLoad(globallycoherent RWStructuredBuffer<T> data, uint index, uint stride) {
        return CoherentLoad<0, layout>(data, index, stride);
    }

    template <CooperativeMatrixLayout layout, typename Address>
    static CooperativeMatrix Load(Address data, uint stride) { return Load<0, layout>(data, stride); }

    template <CooperativeMatrixLayout layout, typename T>
    void Store(RWStructuredBuffer<T> data, uint index, uint stride) { Store<0, layout>(data, index, stride); }

    template <CooperativeMatrixLayout layout, typename T>
    void CoherentStore(globallycoherent RWStructuredBuffer<T> data, uint index, uint stride) {
        CoherentStore<0, layout>(data, index, stride);
    }

    template <CooperativeMatrixLayout layout, typename Address>
    void Store(Address data, uint stride) { Store<0, layout>(data, stride); }
};

// The three places in `a * b + c`.
template <typename Component, Scope scope, uint rows, uint columns>
using CooperativeMatrixA = CooperativeMatrix<Component, scope, rows, columns, CooperativeMatrixUseMatrixAKHR>;

template <typename Component, Scope scope, uint rows, uint columns>
using CooperativeMatrixB = CooperativeMatrix<Component, scope, rows, columns, CooperativeMatrixUseMatrixBKHR>;

template <typename Component, Scope scope, uint rows, uint columns>
using CooperativeMatrixAccumulator =
    CooperativeMatrix<Component, scope, rows, columns, CooperativeMatrixUseMatrixAccumulatorKHR>;

} // namespace khr

namespace detail {

template <uint Operands, typename A, typename B, typename C>
C Accumulate(A a, B b, C c) {
    const uint signs = (A::hasSignedIntegerComponentType ? CooperativeMatrixOperandsMatrixASignedComponentsKHRMask : 0)
        | (B::hasSignedIntegerComponentType ? CooperativeMatrixOperandsMatrixBSignedComponentsKHRMask : 0)
        | (C::hasSignedIntegerComponentType ? CooperativeMatrixOperandsMatrixCSignedComponentsKHRMask : 0)
        | (C::hasSignedIntegerComponentType ? CooperativeMatrixOperandsMatrixResultSignedComponentsKHRMask : 0);
    return C::Wrap(MultiplyAdd(a._matrix, b._matrix, c._matrix, Operands | signs));
}

} // namespace detail

namespace khr {

template <typename Component, Scope scope, uint rows, uint columns, uint depth>
CooperativeMatrixAccumulator<Component, scope, rows, columns> cooperativeMatrixMultiplyAdd(
    CooperativeMatrixA<Component, scope, rows, depth> a,
    CooperativeMatrixB<Component, scope, depth, columns> b,
    CooperativeMatrixAccumulator<Component, scope, rows, columns> c) {
    return detail::Accumulate<CooperativeMatrixOperandsMaskNone>(a, b, c);
}

template <typename Component, Scope scope, uint rows, uint columns, uint depth>
CooperativeMatrixAccumulator<Component, scope, rows, columns> cooperativeMatrixSaturatingMultiplyAdd(
    CooperativeMatrixA<Component, scope, rows, depth> a,
    CooperativeMatrixB<Component, scope, depth, columns> b,
    CooperativeMatrixAccumulator<Component, scope, rows, columns> c) {
    return detail::Accumulate<CooperativeMatrixOperandsSaturatingAccumulationKHRMask>(a, b, c);
}

} // namespace khr
} // namespace vk
