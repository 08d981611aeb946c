// Arithmetic and conversions on any SPIR-V type, with the instruction chosen by its component type.
#pragma once

#include <vk/spirv.h>

namespace vk {
namespace detail {

template <typename T>
struct Number {
    static const bool isFloat = T(1) / T(2) != T(0);
    static const bool isSigned = !isFloat && T(T(0) - T(1)) < T(0);
};

template <typename T, uint ForFloat, uint ForSigned, uint ForUnsigned = ForSigned>
struct Choose {
    static const uint opcode = Number<T>::isFloat ? ForFloat : Number<T>::isSigned ? ForSigned : ForUnsigned;
};

enum Opcode {
    OpLoad = 61,
    OpCompositeConstruct = 80,
    OpCopyObject = 83,
    OpConvertFToU = 109, OpConvertFToS, OpConvertSToF, OpConvertUToF, OpUConvert, OpSConvert, OpFConvert,
    OpBitcast = 124,
    OpSNegate = 126, OpFNegate, OpIAdd, OpFAdd, OpISub, OpFSub, OpIMul, OpFMul, OpUDiv, OpSDiv, OpFDiv,
    OpMatrixTimesScalar = 143,
    OpCooperativeMatrixLengthKHR = 4460,
};

} // namespace detail

namespace util {

template <typename Component>
struct ArithmeticSelector {
    template <uint ForFloat, uint ForSigned, uint ForUnsigned, typename T>
    static T Combine(T a, T b) {
        return detail::Apply<detail::Choose<Component, ForFloat, ForSigned, ForUnsigned>::opcode, T>(a, b);
    }

    template <typename T>
    static T Negate(T a) {
        return detail::Apply<detail::Choose<Component, detail::OpFNegate, detail::OpSNegate>::opcode, T>(a);
    }

    template <typename T> static T Add(T a, T b) { return Combine<detail::OpFAdd, detail::OpIAdd, detail::OpIAdd>(a, b); }
    template <typename T> static T Sub(T a, T b) { return Combine<detail::OpFSub, detail::OpISub, detail::OpISub>(a, b); }
    template <typename T> static T Mul(T a, T b) { return Combine<detail::OpFMul, detail::OpIMul, detail::OpIMul>(a, b); }
    template <typename T> static T Div(T a, T b) { return Combine<detail::OpFDiv, detail::OpSDiv, detail::OpUDiv>(a, b); }
};

template <typename From, typename To>
struct ConversionSelector {
    static const bool isResized = sizeof(From) != sizeof(To);
    static const bool isSameSign = detail::Number<From>::isSigned == detail::Number<To>::isSigned;
    static const uint sameWidth = isSameSign ? detail::OpCopyObject : detail::OpBitcast;
    // OpUConvert can give only an unsigned type.
    static const uint fromUnsigned = detail::Choose<To, detail::OpConvertUToF,
        isResized ? detail::OpSConvert : sameWidth, isResized ? detail::OpUConvert : sameWidth>::opcode;
    static const uint fromSigned =
        detail::Choose<To, detail::OpConvertSToF, isResized ? detail::OpSConvert : sameWidth>::opcode;
    static const uint fromFloat = detail::Choose<To,
        isResized ? detail::OpFConvert : sameWidth, detail::OpConvertFToS, detail::OpConvertFToU>::opcode;

    template <typename Result, typename T>
    static Result Convert(T value) {
        return detail::Apply<detail::Choose<From, fromFloat, fromSigned, fromUnsigned>::opcode, Result>(value);
    }
};

} // namespace util
} // namespace vk
