// Declarations with parts that have no effect.

cbuffer Mixed { // warning: [-Wpackoffset-mix]
    float gain : packoffset(c1);
    float bias;
};

struct Varyings {
    sample centroid float a : A; // warning: [-Wspecifier-override]
    linear linear float b : B; // warning: [-Wignored-attributes]
};

float; // warning: [-Wmissing-declarations]
typedef float; // warning: [-Wmissing-declarations]
static const const int twice = 2; // warning: [-Wduplicate-decl-specifier]
[lovely] void unknown() {} // warning: [-Wunknown-attributes]
struct Leaf final {}; // warning: [-Wc++11-extensions]
void share(groupshared float x) {} // warning: [-Whlsl-groupshared-202x]

template <typename T> static const int size = sizeof(T); // warning: [-Wc++14-extensions]
template <typename T> static T zero() { return 0; }
template <> static int zero<int>() { return 0; } // warning: [-Wstatic-specialization]

void locals() {
    auto one = 1; // warning: [-Wc++11-extensions]
}

[numthreads(1, 1, 1)]
void main() {}
