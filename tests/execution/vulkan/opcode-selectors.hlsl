// The standard header's selectors choose instructions that keep each component type's meaning.
// only: spirv
// in: -6 4
// out: -1 0x3ffffffe -6.0 0 -1 1

#include <vk/opcode_selector.h>

StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

template <typename To, typename From> To convert(From x) {
    return vk::util::ConversionSelector<From, To>::template Convert<To>(x);
}

[numthreads(1, 1, 1)]
void main() {
    Out[0] = vk::util::ArithmeticSelector<int>::Div(In[0], In[1]);
    Out[1] = vk::util::ArithmeticSelector<uint>::Div((uint)In[0], (uint)In[1]);
    Out[2] = asuint(convert<float>(In[0]));
    Out[3] = uint(convert<int64_t>((uint)In[0]) >> 32);
    Out[4] = uint(convert<uint64_t>(In[0]) >> 32);
    Out[5] = hlsl::is_arithmetic_vector<float3>::value && !hlsl::is_vector<float>::value;
}
