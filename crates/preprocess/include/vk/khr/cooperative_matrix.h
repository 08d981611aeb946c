// SPV_KHR_cooperative_matrix: a matrix whose elements are spread over the invocations of a scope.
#pragma once
#if __SPIRV_MAJOR_VERSION__ * 100 + __SPIRV_MINOR_VERSION__ < 106
#error cooperative matrices need -spirv and -fspv-target-env=vulkan1.3
#endif
#include <vk/opcode_selector.h>

namespace vk {
namespace detail {

static const uint FunctionStorage = 7;
static const uint CoherentRead = MemoryAccessNonPrivatePointerMask | MemoryAccessMakePointerVisibleMask;
static const uint CoherentWrite = MemoryAccessNonPrivatePointerMask | MemoryAccessMakePointerAvailableMask;

// Every matrix passes through here. The capabilities are CooperativeMatrixKHR and VulkanMemoryModel.
template <typename Matrix> [[vk::ext_instruction(OpCopyObject)]]
[[vk::ext_extension("SPV_KHR_cooperative_matrix")]] [[vk::ext_capability(6022)]] [[vk::ext_capability(5345)]]
Matrix declareUse(Matrix value);

template <typename Result, typename Whole>
[[vk::ext_instruction(OpAccessChain)]] Result elementOf([[vk::ext_reference]] Whole whole, uint index);

template <typename Address, typename Value> [[vk::ext_instruction(OpStore)]] void store(Address address, Value value);

// Each of these pairs takes a buffer's element, and then a scope if the access is coherent.
template <typename Matrix, typename Element> [[vk::ext_instruction(OpCooperativeMatrixLoadKHR)]]
Matrix loadMatrix([[vk::ext_reference]] Element first, uint layout, uint stride, [[vk::ext_literal]] uint access);
template <typename Matrix, typename Element> [[vk::ext_instruction(OpCooperativeMatrixLoadKHR)]]
Matrix loadMatrix([[vk::ext_reference]] Element first, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);

template <typename Matrix, typename Element> [[vk::ext_instruction(OpCooperativeMatrixStoreKHR)]]
void storeMatrix([[vk::ext_reference]] Element first, Matrix value, uint layout, uint stride, [[vk::ext_literal]] uint access);
template <typename Matrix, typename Element> [[vk::ext_instruction(OpCooperativeMatrixStoreKHR)]]
void storeMatrix([[vk::ext_reference]] Element first, Matrix value, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);

template <typename Matrix, typename Address> [[vk::ext_instruction(OpCooperativeMatrixLoadKHR)]]
Matrix loadMatrixAt(Address first, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);
template <typename Matrix, typename Address> [[vk::ext_instruction(OpCooperativeMatrixStoreKHR)]]
void storeMatrixAt(Address first, Matrix value, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);

template <typename A, typename B, typename Sum> [[vk::ext_instruction(OpCooperativeMatrixMulAddKHR)]]
Sum multiplyAdd(A a, B b, Sum sum, [[vk::ext_literal]] uint operands);

}

namespace khr {

template <typename Component, Scope scope, uint Rows, uint Columns, CooperativeMatrixUse use>
struct CooperativeMatrix {
    using SpirvMatrixType = SpirvOpaqueType<detail::OpTypeCooperativeMatrixKHR, Component, integral_constant<uint, scope>,
        integral_constant<uint, Rows>, integral_constant<uint, Columns>, integral_constant<uint, use> >;
    using Arithmetic = util::ArithmeticSelector<Component>;
    using ComponentPointer = detail::Pointer<detail::FunctionStorage, Component>;
    static const bool hasSignedIntegerComponentType = detail::Number<Component>::isSigned;

    SpirvMatrixType _matrix;

    static CooperativeMatrix of(SpirvMatrixType value) {
        CooperativeMatrix wrapped;
        wrapped._matrix = detail::declareUse(value);
        return wrapped;
    }

    static CooperativeMatrix Splat(Component value) {
        return of(detail::apply<detail::OpCompositeConstruct, SpirvMatrixType>(value));
    }

    // How many of the components this invocation holds, and access to them.
    static uint GetLength() { return detail::apply<detail::OpCooperativeMatrixLengthKHR, uint>(Splat(0)._matrix); }
    Component Get(uint index) {
        return detail::apply<detail::OpLoad, Component>(detail::elementOf<ComponentPointer>(_matrix, index));
    }
    void Set(Component value, uint index) { detail::store(detail::elementOf<ComponentPointer>(_matrix, index), value); }

    template <typename To> CooperativeMatrix<To, scope, Rows, Columns, use> cast() {
        return convert<typename detail::Step<Component, To>::type>().template convert<To>();
    }
    template <typename To> CooperativeMatrix<To, scope, Rows, Columns, use> convert() {
        using Result = CooperativeMatrix<To, scope, Rows, Columns, use>;
        return Result::of(detail::apply<detail::Conversion<Component, To>::opcode, typename Result::SpirvMatrixType>(_matrix));
    }

    // These work component by component.
    CooperativeMatrix negate() { return of(Arithmetic::Negate(_matrix)); }
    CooperativeMatrix operator+(CooperativeMatrix right) { return of(Arithmetic::Add(_matrix, right._matrix)); }
    CooperativeMatrix operator-(CooperativeMatrix right) { return of(Arithmetic::Sub(_matrix, right._matrix)); }
    CooperativeMatrix operator*(CooperativeMatrix right) { return of(Arithmetic::Mul(_matrix, right._matrix)); }
    CooperativeMatrix operator/(CooperativeMatrix right) { return of(Arithmetic::Div(_matrix, right._matrix)); }
    CooperativeMatrix operator*(Component factor) {
        return of(detail::apply<detail::OpMatrixTimesScalar, SpirvMatrixType>(_matrix, factor));
    }

// Each load and store takes its layout as a template argument, with or without memory operands before it.
#define __HLSLC_MATRIX_ACCESS(...)                                                                                    \
    template <uint access, CooperativeMatrixLayout layout, typename Element> __VA_ARGS__                              \
    template <CooperativeMatrixLayout layout, typename Element, uint access = MemoryAccessMaskNone> __VA_ARGS__

    __HLSLC_MATRIX_ACCESS(static CooperativeMatrix Load(StructuredBuffer<Element> buffer, uint index, uint stride) {
        return of(detail::loadMatrix<SpirvMatrixType>(buffer[index], layout, stride, access));
    })
    __HLSLC_MATRIX_ACCESS(static CooperativeMatrix Load(RWStructuredBuffer<Element> buffer, uint index, uint stride) {
        return of(detail::loadMatrix<SpirvMatrixType>(buffer[index], layout, stride, access));
    })
    __HLSLC_MATRIX_ACCESS(static CooperativeMatrix CoherentLoad(globallycoherent RWStructuredBuffer<Element> buffer, uint index, uint stride) {
        return of(detail::loadMatrix<SpirvMatrixType>(buffer[index], layout, stride, access | detail::CoherentRead, ScopeQueueFamily));
    })
    __HLSLC_MATRIX_ACCESS(static CooperativeMatrix Load(WorkgroupSpirvPointer<Element> first, uint stride) {
        return of(detail::loadMatrixAt<SpirvMatrixType>(first, layout, stride, access | detail::CoherentRead, ScopeWorkgroup));
    })
    __HLSLC_MATRIX_ACCESS(void Store(RWStructuredBuffer<Element> buffer, uint index, uint stride) {
        detail::storeMatrix(buffer[index], _matrix, layout, stride, access);
    })
    __HLSLC_MATRIX_ACCESS(void CoherentStore(globallycoherent RWStructuredBuffer<Element> buffer, uint index, uint stride) {
        detail::storeMatrix(buffer[index], _matrix, layout, stride, access | detail::CoherentWrite, ScopeQueueFamily);
    })
    __HLSLC_MATRIX_ACCESS(void Store(WorkgroupSpirvPointer<Element> first, uint stride) {
        detail::storeMatrixAt(first, _matrix, layout, stride, access | detail::CoherentWrite, ScopeWorkgroup);
    })

#undef __HLSLC_MATRIX_ACCESS
};

template <typename T, Scope scope, uint Rows, uint Columns>
using CooperativeMatrixA = CooperativeMatrix<T, scope, Rows, Columns, CooperativeMatrixUseMatrixAKHR>;
template <typename T, Scope scope, uint Rows, uint Columns>
using CooperativeMatrixB = CooperativeMatrix<T, scope, Rows, Columns, CooperativeMatrixUseMatrixBKHR>;
template <typename T, Scope scope, uint Rows, uint Columns>
using CooperativeMatrixAccumulator = CooperativeMatrix<T, scope, Rows, Columns, CooperativeMatrixUseMatrixAccumulatorKHR>;

// The low four bits of the operands mark the three inputs and the result as signed.
#define __HLSLC_MULTIPLY_ADD(name, operands)                                                                          \
    template <typename T, Scope scope, uint Rows, uint Columns, uint Inner>                                           \
    CooperativeMatrixAccumulator<T, scope, Rows, Columns> name(CooperativeMatrixA<T, scope, Rows, Inner> a,           \
        CooperativeMatrixB<T, scope, Inner, Columns> b, CooperativeMatrixAccumulator<T, scope, Rows, Columns> sum) {  \
        sum._matrix = detail::multiplyAdd(a._matrix, b._matrix, sum._matrix, (detail::Number<T>::isSigned ? 15 : 0) | operands); \
        return sum;                                                                                                   \
    }

__HLSLC_MULTIPLY_ADD(cooperativeMatrixMultiplyAdd, CooperativeMatrixOperandsMaskNone)
__HLSLC_MULTIPLY_ADD(cooperativeMatrixSaturatingMultiplyAdd, CooperativeMatrixOperandsSaturatingAccumulationKHRMask)

#undef __HLSLC_MULTIPLY_ADD

}
}
