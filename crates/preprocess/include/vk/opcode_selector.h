// Arithmetic and conversion on types that only SPIR-V knows, with the instruction chosen by their component type.
#pragma once
#include <type_traits>
#include <vk/spirv.h>

namespace vk {
namespace detail {

template <uint Op, typename Result, typename A> [[vk::ext_instruction(Op)]] Result apply(A a);
template <uint Op, typename Result, typename A, typename B> [[vk::ext_instruction(Op)]] Result apply(A a, B b);

template <typename T> struct Number {
    static const bool isFloat =
        hlsl::is_same<T, half>::value || hlsl::is_same<T, float>::value || hlsl::is_same<T, double>::value;
    static const bool isSigned = !isFloat && hlsl::is_signed<T>::value;
};

template <typename From, typename To> struct Conversion {
    static const bool keepsWidth = sizeof(From) == sizeof(To);
    static const uint fromFloat =
        Number<To>::isFloat ? (keepsWidth ? OpCopyObject : OpFConvert) : Number<To>::isSigned ? OpConvertFToS : OpConvertFToU;
    static const uint toFloat = Number<From>::isSigned ? OpConvertSToF : OpConvertUToF;
    static const uint resize = Number<From>::isSigned || sizeof(To) < sizeof(From) ? OpSConvert : OpUConvert;
    static const uint betweenIntegers = hlsl::is_same<From, To>::value ? OpCopyObject : keepsWidth ? OpBitcast : resize;
    static const uint opcode = Number<From>::isFloat ? fromFloat : Number<To>::isFloat ? toFloat : betweenIntegers;
};

// OpUConvert has no signed result, so widening an unsigned type to a signed one takes a step through this type.
template <typename From, typename To> struct Step { using type = To; };
template <> struct Step<uint, int64_t> { using type = uint64_t; };
#ifdef __HLSL_ENABLE_16_BIT
template <> struct Step<uint16_t, int> { using type = uint; };
template <> struct Step<uint16_t, int64_t> { using type = uint64_t; };
#endif

}

namespace util {

template <typename Component> struct ArithmeticSelector {
    static const bool isFloat = detail::Number<Component>::isFloat;
    static const uint integerDivision = detail::Number<Component>::isSigned ? detail::OpSDiv : detail::OpUDiv;

    template <typename T> static T Negate(T a) { return detail::apply<(isFloat ? detail::OpFNegate : detail::OpSNegate), T>(a); }
    template <typename T> static T Add(T a, T b) { return detail::apply<(isFloat ? detail::OpFAdd : detail::OpIAdd), T>(a, b); }
    template <typename T> static T Sub(T a, T b) { return detail::apply<(isFloat ? detail::OpFSub : detail::OpISub), T>(a, b); }
    template <typename T> static T Mul(T a, T b) { return detail::apply<(isFloat ? detail::OpFMul : detail::OpIMul), T>(a, b); }
    template <typename T> static T Div(T a, T b) { return detail::apply<(isFloat ? detail::OpFDiv : integerDivision), T>(a, b); }
};

// What no one instruction converts is left to the language, which can do it for scalars and vectors.
template <typename From, typename To, typename Step = typename detail::Step<From, To>::type> struct ConversionSelector {
    template <typename Result, typename Operand> static Result Convert(Operand operand) { return (Result)operand; }
};

template <typename From, typename To> struct ConversionSelector<From, To, To> {
    template <typename Result, typename Operand> static Result Convert(Operand operand) {
        return detail::apply<detail::Conversion<From, To>::opcode, Result>(operand);
    }
};

}
}
