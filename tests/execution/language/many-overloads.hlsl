// A large set of overloads is indexed, and chooses as a small one does.
// out: 7 39 12 100 200 3

RWStructuredBuffer<uint> Out : register(u0);

template <uint N> struct Tag { uint value; };
#define ONE(n) uint code(Tag<n> tag, float scale = 1) { return n * scale; }
#define TEN(n) ONE(n##0) ONE(n##1) ONE(n##2) ONE(n##3) ONE(n##4) ONE(n##5) ONE(n##6) ONE(n##7) ONE(n##8) ONE(n##9)
TEN() TEN(1) TEN(2) TEN(3)
uint code(float x) { return 100; }
template <typename T> uint code(T a, T b, T c) { return 200; }
struct Derived : Tag<3> {};

[numthreads(1, 1, 1)]
void main() {
    Out[0] = code((Tag<7>)0);
    Out[1] = code((Tag<39>)0, 1.0f);
    Out[2] = code((Tag<6>)0, 2u);
    Out[3] = code(1u);
    Out[4] = code(1u, 2u, 3u);
    Out[5] = code((Derived)0);
}
