// The most specialised template is chosen, and an overload whose substitution fails is passed over.
// in: 1
// out: 120 1 6 4 10 20

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

template <uint N, uint Product> struct Factorial { static const uint value = Factorial<N - 1, N * Product>::value; };
template <uint Product> struct Factorial<0, Product> { static const uint value = Product; };

template <typename T> struct Cells { static const uint count = 1; };
template <typename T, int R, int C> struct Cells<matrix<T, R, C> > { static const uint count = R * C; };
template <typename T, int N> struct Cells<vector<T, N> > { static const uint count = N; };

template <bool Holds, typename T> struct Only {};
template <typename T> struct Only<true, T> { using type = T; };

template <typename T> typename Only<Cells<T>::count == 1, uint>::type weigh(T x) { return 10; }
template <typename T> typename Only<Cells<T>::count != 1, uint>::type weigh(T x) { return 20; }

[numthreads(1, 1, 1)]
void main() {
    Out[0] = In[0] * Factorial<5, 1>::value;
    Out[1] = Cells<int>::count;
    Out[2] = Cells<float2x3>::count;
    Out[3] = Cells<uint4>::count;
    Out[4] = weigh(In[0]);
    Out[5] = weigh(In[0].xx);
}
