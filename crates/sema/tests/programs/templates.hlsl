template <typename T> struct Shape { static const int Kind = 0; };
template <typename T, int N> struct Shape<vector<T, N> > { static const int Kind = 10 + N; };
template <typename T, int R, int C> struct Shape<matrix<T, R, C> > { static const int Kind = 100 + 10 * R + C; };
template <typename T, int N> struct Shape<T[N]> { static const int Kind = 1000 + N; };
template <typename T> struct Shape<const T> { static const int Kind = -1; };
template <typename T> struct Shape<Texture2D<T> > { static const int Kind = 1; };
template <uint Flags> struct Shape<RayQuery<Flags> > { static const int Kind = 20 + Flags; };
template <typename T, int N> struct Shape<InputPatch<T, N> > { static const int Kind = 30 + N; };
template <> struct Shape<bool>;
template <> struct Shape<bool> { static const int Kind = 2; };
struct Plain { int a; };
HOLDS(Shape<Plain>::Kind == 0 && Shape<int3>::Kind == 13 && Shape<float2x4>::Kind == 124 && Shape<int[7]>::Kind == 1007);
HOLDS(Shape<const int>::Kind == -1 && Shape<Texture2D<int> >::Kind == 1 && Shape<bool>::Kind == 2);
HOLDS(Shape<RayQuery<4> >::Kind == 24 && Shape<InputPatch<Plain, 3> >::Kind == 33);

// The most specific partial specialisation wins.
template <typename T, typename U> struct Pair { static const int Kind = 0; };
template <typename T, int N> struct Pair<T[N], T> { static const int Kind = 1; };
template <typename T> struct Pair<T[2], T> { static const int Kind = 2; };
template <typename T, typename U> struct Pair<const T, U> { static const int Kind = 3; };
template <typename T> struct Pair<const T, const T> { static const int Kind = 4; };
HOLDS(Pair<int[3], int>::Kind == 1 && Pair<int[2], int>::Kind == 2 && Pair<int[2], uint>::Kind == 0);
HOLDS(Pair<const int, int>::Kind == 3 && Pair<const int, const int>::Kind == 4);

template <int N> struct Factorial { static const int Value = N * Factorial<N - 1>::Value; };
template <> struct Factorial<0> { static const int Value = 1; };
HOLDS(Factorial<10>::Value == 3628800);

template <typename T = float, int N = sizeof(T)> struct Defaults { using Type = vector<T, N / 2>; };
SAME(Defaults<>::Type, float2);
SAME(Defaults<double>::Type, double4);
SAME(Defaults<int>, Defaults<int, 4>);

template <typename T> using Triple = vector<T, 3>;
template <typename T> struct Box { T held; };
template <template <typename> class Outer, typename T> struct Apply { using Type = Outer<T>; };
template <typename T> struct Unwrap;
template <template <typename> class Outer, typename T> struct Unwrap<Outer<T> > { using Type = T; };
SAME(Apply<Box, int>::Type, Box<int>);
SAME(Apply<Triple, uint>::Type, uint3);
SAME(Unwrap<Box<float2> >::Type, float2);

template <typename T> static const uint Words = sizeof(T) / 4;
template <> static const uint Words<bool> = 0;
HOLDS(Words<double3> == 6 && Words<bool> == 0);

// A template whose signature cannot be formed is passed over.
template <bool Condition, typename T> struct If {};
template <typename T> struct If<true, T> { using Type = T; };
template <typename T> typename If<sizeof(T) == 4, int2>::Type bySize(T value);
template <typename T> typename If<sizeof(T) != 4, int3>::Type bySize(T value);

// A declaration and its definition are one template, whatever they call their parameters.
template <typename T, int N> typename If<(N > 1), T>::Type last(T values[N]);
template <typename U, int M> typename If<(M > 1), U>::Type last(U values[M]) { return values[M - 1]; }

template <typename T> T unbox(Box<T> box);
struct IntBox : Box<int> {};
template <typename T> T larger(T a, T b);

struct Holder {
    template <typename T> T get();
    template <typename T> struct Inner;
};
template <typename T> T Holder::get() { return 0; }
template <typename T> struct Holder::Inner { T held[2]; };
HOLDS(sizeof(Holder::Inner<double>) == 16);

template <typename T> struct Outer {
    template <typename U> vector<U, 2> both(T first);
};
template <typename T> template <typename U> vector<U, 2> Outer<T>::both(T first) { return first; }

namespace Tools {
static const int Step = 2;
}
template <typename T> T everyStatement(T value) {
    using namespace Tools;
    enum Local : int { One = 1, Two = One + 1 };
    HOLDS(Two == Step);
    if (int twice = value * Two) {
        using Tools::Step;
        switch (twice) {
        case Step:
            break;
        }
    } else
        value = One;
    return value;
}

void calls(float f, double d, uint values[3], IntBox box, Holder holder, Outer<int> outer) {
    TYPE(bySize(f), int2);
    TYPE(bySize(d), int3);
    uint final = last<uint, 3>(values) + everyStatement(values[0]) + holder.get<uint>() + outer.both<uint>(1).x;
    TYPE(unbox(box), int);
    TYPE(larger(f, f), float);
    TYPE(larger<double>(f, d), double);
}
