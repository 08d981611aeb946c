// For Direct3D, arguments are evaluated from right to left, after any that is copied in; constructors from left to right.
// only: dxil
// out: 321 21 12 1

RWStructuredBuffer<uint> Out : register(u0);

static uint count;
uint next() { return ++count; }
uint digits(uint a, uint b, uint c) { return 100 * a + 10 * b + c; }
uint seen(inout uint value, uint unused) { return value; }

[numthreads(1, 1, 1)]
void main() {
    Out[0] = digits(next(), next(), next());
    count = 0;
    Out[1] = mad(next(), 10u, next());
    count = 0;
    Out[2] = dot(uint2(next(), next()), uint2(10, 1));
    count = 1;
    Out[3] = seen(count, count += 5);
}
