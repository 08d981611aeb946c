// A resource in a global struct gets its register before one in a struct in a `cbuffer`.
// only: dxil
// t0: 1
// t1: 2
// out: 21

struct Holder { StructuredBuffer<int> numbers; };
cbuffer Block { Holder inBlock; };
Holder loose;
RWStructuredBuffer<int> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Out[0] = inBlock.numbers[0] * 10 + loose.numbers[0];
}
