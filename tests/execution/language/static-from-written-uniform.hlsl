// With -Gec, the copy of a uniform has its value before any static reads it.
// args: -Gec -HV 2016
// b0: 4 0 0 0
// out: 8 5

RWStructuredBuffer<uint> Out : register(u0);
cbuffer Settings : register(b0) { uint level; };
static uint doubled = level * 2;

[numthreads(1, 1, 1)]
void main() {
    level += 1;
    Out[0] = doubled;
    Out[1] = level;
}
