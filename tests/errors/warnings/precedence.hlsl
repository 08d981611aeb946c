// Operators whose grouping surprises. Parentheses, macros and constants that make it moot keep them quiet.

#define EITHER(a, b, c) (a && b || c)
#define SAME(x) x
static const bool always = true;

struct Bits {
    uint word;
    Bits operator&(Bits other) { return other; }
    Bits operator|(Bits other) { return other; }
};

uint numbers(uint a, uint b, uint c, uint2 pair, Bits bits) {
    a = a & b == c; // warning: [-Wparentheses]
    a = a == b & b == c;
    a = (a & b) == c;
    a = a & b | c; // warning: [-Wbitwise-op-parentheses]
    a = (a & b) | c;
    bits = bits & bits | bits;
    a = a << b + c; // warning: [-Wshift-op-parentheses]
    a = a - b >> c; // warning: [-Wshift-op-parentheses]
    a = a << (b + c);
    pair = pair << b + c;
    a = a + (b < c) ? b : c; // warning: [-Wparentheses]
    return (a + (b < c)) ? b : c;
}

bool truths(bool a, bool b, bool c) {
    a = a && b || c; // warning: [-Wlogical-op-parentheses]
    a = a || b && c; // warning: [-Wlogical-op-parentheses]
    a = a || (b && c);
    a = always && b || c;
    a = SAME(a && b || c);
    return EITHER(a, b, c);
}

template <typename T>
bool unused(T a, T b) {
    return a && b || b; // warning: [-Wlogical-op-parentheses]
}

[numthreads(1, 1, 1)]
void main() {}
