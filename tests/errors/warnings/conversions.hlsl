// Implicit conversions that lose something.
// model: 6.2
// args: -enable-16bit-types

static const float Ratio = 1.5;
globallycoherent RWByteAddressBuffer Shared;
RWByteAddressBuffer Own;
struct Packed { uint low : 4; int high : 4; };

int whole(int a) { return a; }

void sizes(float4 v, float f, int i, double d, half h) {
    float3 shorter = v; // warning: [-Wconversion]
    shorter = shorter + v; // warning: [-Wconversion]
    shorter += v; // warning: [-Wconversion]
    h = f; // warning: [-Wconversion]
    h = i; // warning: [-Wconversion]
    h += f; // warning: [-Wconversion]
    h = h * i; // warning: [-Wconversion]
    i = d; // warning: [-Wconversion]
    h = 100000.0f; // warning: [-Wconversion]
    h = 2.0f;
    h = (half)f;
    min16float promoted = h; // warning: [-Wconversion]
}

void constants(int i, uint u, uint16_t small, Packed packed) {
    i = 1.5; // warning: [-Wliteral-conversion]
    i = -1.5f; // warning: [-Wliteral-conversion]
    i = whole(2.5); // warning: [-Wliteral-conversion]
    i = 2.0;
    i = Ratio;
    i = 1.5 * 3;
    i = (int)1.5;
    i = (float)1.5;
    i = i < whole(2.5);
    small = 70000; // warning: [-Wconstant-conversion]
    u = u & ~0x80000000; // warning: [-Wconstant-conversion]
    u = -1;
    packed.low = 16; // warning: [-Wbitfield-constant-conversion]
    packed.high = 8; // warning: [-Wbitfield-constant-conversion]
    packed.low = 15;
    packed.high = -8;
    u = 1 << u; // warning: [-Wambig-lit-shift]
    u = 1u << u;
    float3 up = (0.0, 1.0, 0.0); // warning: [-Wcomma-in-init]
    up = 1e39f; // warning: [-Wliteral-range]
    uint64_t most = 18446744073709551615; // warning: [-Wimplicitly-unsigned-literal]
}

void take(RWByteAddressBuffer buffer) {}

RWByteAddressBuffer coherence() {
    RWByteAddressBuffer plain = Shared; // warning: [-Wconversion]
    globallycoherent RWByteAddressBuffer coherent = Shared;
    coherent = Own; // warning: [-Wconversion]
    take(Shared); // warning: [-Wconversion]
    take(Own);
    return Shared; // warning: [-Wconversion]
}

[numthreads(1, 1, 1)]
void main() {}
