// Names in a template are checked where it is written, even if nothing uses it.

namespace lib { static const uint known = 1; }
template <typename T> T misspelt(T x) { return x * exposre; } // error: undeclared identifier 'exposre'
template <typename T> T qualified(T x) { return lib::missing(x); } // error: no member named 'missing' in 'lib'
template <typename T> T uncalled(T x) { return later(1); } // error: unknown function 'later'
template <typename T> struct Holder { Unknown member; }; // error: unknown type 'Unknown'
struct Plain { template <typename T> T get() { return field + absent; } uint field; }; // error: 'absent'

template <typename T> struct Base { T value; };
template <typename T> struct Derived : Base<T> { T get() { return value; } }; // error: 'value'

template <typename T> T scalar(T x) { return later(x); } // error: unknown function 'later'
uint later(uint x) { return x; }

template <typename A, typename B> struct Either {};
template <typename A> struct Either<A, int> {};
template <typename B> struct Either<int, B> {};
static Either<int, int> both; // error: none is the most specific

static Base<uint> used;
template <> struct Base<uint> {}; // error: used or defined before this specialisation
template <> struct Base<half> { void unused() { float3 v = float2(1, 2); } }; // error: cannot convert

namespace one { static const uint twin = 1; }
namespace other { static const uint twin = 2; }
using namespace one;
using namespace other;
static uint chosen = twin; // error: 'twin' is ambiguous

struct { uint stray; }; // error: must be a member of another

[numthreads(1, 1, 1)]
void main() { scalar(1u); }
