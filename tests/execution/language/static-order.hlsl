// A static is initialised where it is defined, and a function's constants are ready whenever it is called.
// in: 3
// out: 1 2 3 4 12 18 7

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

struct Ticket {
    static uint early, late;
    static uint scaled;
};

static uint issued;
uint issue() { return ++issued; }

static uint first = issue();
uint Ticket::late = issue();
static uint third = issue();
uint Ticket::early = issue();

static uint given = In[0];
uint Ticket::scaled = given * 4;

template <typename T> T stretch(T x) {
    static const uint2 factors = uint2(1, 3) * 2;
    return x * factors.y;
}
static uint stretched = stretch(In[0]);

static const uint2 corner = uint2(5, 1) + 1;
uint offset();
static uint shifted = offset() + In[0];

uint offset() {
    static uint2 doubled = corner * 2;
    return doubled.y;
}

[numthreads(1, 1, 1)]
void main() {
    Out[0] = first;
    Out[1] = Ticket::late;
    Out[2] = third;
    Out[3] = Ticket::early;
    Out[4] = Ticket::scaled;
    Out[5] = stretched;
    Out[6] = shifted;
}
