// The most specialised definition is the one whose pattern the others' cover, however each is spelt.
// out: 2 3 4 5 1 7 6 20 10 30 2 1 8 3

RWStructuredBuffer<uint> Out : register(u0);

template <typename T> struct Box { T held; };
template <typename T> using Boxed = Box<T>;

template <typename A, typename B> struct Kind { static const uint value = 1; };
template <typename A, typename B> struct Kind<Box<A>, B> { static const uint value = 2; };
template <typename A, typename B> struct Kind<Box<Boxed<Box<Box<A> > > >, B> { static const uint value = 4; };
template <typename A, typename B> struct Kind<Box<Box<Box<A> > >, B> { static const uint value = 3; };
template <typename A> struct Kind<Box<A>, A> { static const uint value = 5; };
template <typename A, int N> struct Kind<vector<A, N>, int> { static const uint value = 6; };
template <typename A> struct Kind<vector<A, 3>, int> { static const uint value = 7; };

// Each definition has its own members.
template <typename T> struct Shape { uint get(); };
template <typename T> struct Shape<Box<T> > { uint get(); };
template <> struct Shape<int> { uint get(); };
template <typename T> uint Shape<T>::get() { return 10; }
template <typename T> uint Shape<Box<T> >::get() { return 20; }
uint Shape<int>::get() { return 30; }

// A vector of another size deduces nothing, though it could be converted.
template <typename T> uint lanes(vector<T, 2> v) { return 2; }
uint lanes(double v) { return 1; }

// A nested struct is defined only if it is used.
template <typename T> struct Guarded {
    struct Unused { typename T::missing member; };
    static const uint value = 8;
};

template <typename T, typename U> struct Late;
template <typename X, typename Y = vector<X, 3> > struct Late { static const uint value = sizeof(Y) / sizeof(X); };

[numthreads(1, 1, 1)]
void main() {
    Out[0] = Kind<Box<int>, float>::value;
    Out[1] = Kind<Box<Box<Box<int> > >, float>::value;
    Out[2] = Kind<Box<Box<Box<Box<int> > > >, float>::value;
    Out[3] = Kind<Box<float>, float>::value;
    Out[4] = Kind<int, int>::value;
    Out[5] = Kind<float3, int>::value;
    Out[6] = Kind<float2, int>::value;
    Shape<Box<int> > boxed;
    Shape<float> general;
    Shape<int> exact;
    Out[7] = boxed.get();
    Out[8] = general.get();
    Out[9] = exact.get();
    Out[10] = lanes(float2(1, 2));
    Out[11] = lanes(float3(1, 2, 3));
    Out[12] = Guarded<int>::value;
    Out[13] = Late<float>::value;
}
