// A used namespace's names appear beside it, and a vector argument brings in the global functions.
// out: 2 1 3 5 7 6 9 12

RWStructuredBuffer<uint> Out : register(u0);

namespace far { static const uint value = 1; uint call(uint x) { return 5; } }
namespace near {
static const uint value = 2;
uint get() { using namespace far; return value; }
}
namespace plain { uint get() { using namespace far; return value; } }

namespace middle { using namespace far; static const uint value = 3; uint call(float x) { return 4; } }
namespace top { using namespace middle; }
namespace both { using namespace middle; uint get() { return call(1u); } }

uint measure(float3 v) { return 7; }
uint measure(uint v) { return 8; }
namespace inner {
uint measure(float v) { return 6; }
uint of_vector() { return measure(float3(1, 2, 3)); }
uint of_scalar() { return measure(1u); }
}

static const uint fallback = 9;
namespace early {
struct Options { uint get(uint x = fallback) { return x; } };
static const uint fallback = 10;
}

uint fill(out uint x) { x = 0; return 11; }
uint fill(float x) { return 12; }

[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) {
    Out[0] = near::get();
    Out[1] = plain::get();
    Out[2] = top::value;
    Out[3] = both::get();
    Out[4] = inner::of_vector();
    Out[5] = inner::of_scalar();
    early::Options options;
    Out[6] = options.get();
    // An output cannot take a value.
    Out[7] = fill(id + 1);
}
