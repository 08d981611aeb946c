// Statics are initialised once, in order, from anything, and a local one when control first reaches it.
// b0: 5 2 0 0
// out: 5 10 15 0 21 22

RWStructuredBuffer<uint> Out : register(u0);

cbuffer Settings : register(b0) { uint seed, factor; };

static uint state = seed;
static uint untouched;
uint advance() {
    uint old = state;
    state *= factor;
    return old;
}
static const uint first = advance(), second = advance();
static uint both = first + second;

uint ticket() {
    static uint last = state;
    return ++last;
}

[numthreads(1, 1, 1)]
void main() {
    Out[0] = first;
    Out[1] = second;
    Out[2] = both;
    Out[3] = untouched;
    Out[4] = ticket();
    state = 0;
    Out[5] = ticket();
}
