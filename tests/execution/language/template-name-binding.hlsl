// A name in a template means what it meant where the template was written. Only the namespaces of arguments that
// depend on a parameter can add later functions.
// in: 5
// out: 10 1 1 4 5 7 20 3 1 9 15

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

static const uint Step = 2;
struct Pair { uint first, second; };
uint rank(float x) { return 1; }
uint pick(Pair p, float x) { return 3; }
namespace lib { uint named(float x) { return 1; } }
namespace late { static const uint Step = 1000; }

namespace fx {
template <typename T> T twice(T x) { return x * Step; }
template <typename T, uint N = Step> struct Sized { static const uint value = N * 10; };
template <typename T> uint defaulted(T x, uint scale = Step) { return x * scale - 1; }
static const uint Step = 100;
}

template <typename T> uint by_scalar(T x) { return rank(x); }
template <typename T> uint by_qualified(T x) { return lib::named(x); }
template <typename T> uint by_argument(T x) { return found_later(x); }
template <typename T> uint by_fixed_argument(T x) { return pick((Pair)0, 1u); }

uint rank(uint x) { return 2; }
uint pick(Pair p, uint x) { return 30; }
namespace lib { uint named(uint x) { return 2; } }

template <typename T> struct Box { T held; };
namespace shapes {
struct Disc { uint radius; };
uint found_later(Disc d) { return 4; }
uint found_later(Box<Disc> d) { return 5; }
}

template <typename T> struct Outside { uint get(); };
namespace outer { template <typename T> struct Lazy { uint get() { return Step + 5; } }; static const uint Step = 9; }
template <typename T> uint Outside<T>::get() { return rank(1.5h); }
template <typename T> uint before_directive(T x) { return x * Step + x; }
using namespace late;

[numthreads(1, 1, 1)]
void main() {
    Out[0] = fx::twice(In[0]);
    Out[1] = by_scalar(In[0]);
    Out[2] = by_qualified(In[0]);
    Out[3] = by_argument((shapes::Disc)0);
    Out[4] = by_argument((Box<shapes::Disc>)0);
    outer::Lazy<int> lazy;
    Out[5] = lazy.get();
    Out[6] = fx::Sized<int>::value;
    Out[7] = by_fixed_argument(In[0]);
    Outside<int> outside;
    Out[8] = outside.get();
    Out[9] = fx::defaulted(In[0]);
    Out[10] = before_directive(In[0]);
}
