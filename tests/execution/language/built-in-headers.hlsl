// The traits of <type_traits> and <enable_if> choose among overloads.
// out: 1 2 1 0

#include <enable_if>
#include <type_traits>

RWStructuredBuffer<int> Out : register(u0);

template <typename T> typename hlsl::enable_if<hlsl::is_vector<T>::value, int>::type kind(T) { return 2; }
template <typename T> typename hlsl::enable_if<!hlsl::is_vector<T>::value, int>::type kind(T) { return 1; }

[numthreads(1, 1, 1)]
void main() {
    Out[0] = kind(1.0f);
    Out[1] = kind(float2(1, 2));
    Out[2] = hlsl::is_arithmetic_vector<uint3>::value;
    Out[3] = hlsl::is_signed<uint>::value;
}
