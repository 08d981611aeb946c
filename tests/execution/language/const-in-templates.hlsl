// Templates tell const and references apart. Deduction from a call drops both.
// out: 1 0 1 1 1 0 0 1 1 0 0 0 1 2 3 0 1 1

RWStructuredBuffer<uint> Out : register(u0);

template <typename T> struct IsConst { static const uint value = 0; };
template <typename T> struct IsConst<const T> { static const uint value = 1; };
template <typename A, typename B> struct Same { static const uint value = 0; };
template <typename A> struct Same<A, A> { static const uint value = 1; };
template <typename T> struct Element;
template <typename T, uint N> struct Element<T[N]> { using type = T; };
template <typename T> using Frozen = const T;
template <typename T> uint deduced(T x) { return IsConst<T>::value; }
template <typename T> uint code() { return 1; }
template <> uint code<int>() { return 2; }
template <> uint code<const int>() { return 3; }
template <uint N> struct Count { static const uint value = IsConst<__decltype(N)>::value; };

typedef const float Fixed;
static const int limit = 3;
enum Side { Left };

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    const uint3 kept = id;
    float values[2] = { 1, 2 };
    Out[0] = IsConst<const float>::value;
    Out[1] = IsConst<float>::value;
    Out[2] = IsConst<Fixed>::value;
    Out[3] = IsConst<Frozen<int2> >::value;
    Out[4] = IsConst<Element<const int[3]>::type>::value;
    Out[5] = Same<const int, int>::value;
    Out[6] = deduced(kept);
    Out[7] = IsConst<__decltype(kept)>::value;
    Out[8] = IsConst<__decltype(limit)>::value;
    Out[9] = IsConst<__decltype(Left)>::value;
    Out[10] = Count<2>::value;
    Out[11] = Same<__decltype(values[0]), float>::value;
    Out[12] = Same<__decltype(values[0] + 1.0f), float>::value;
    Out[13] = code<int>();
    Out[14] = code<const int>();
    Out[15] = IsConst<__decltype(limit + 1)>::value;
    Out[16] = deduced<const uint>(1);
    Out[17] = Same<Frozen<const int>, const int>::value;
}
