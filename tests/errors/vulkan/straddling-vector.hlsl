// The relaxed layout puts `size` at 4 in its struct, and so at 12 in the first buffer and at 28 in the second.
// only: spirv

struct Inner { uint kind; uint2 size; uint flags; };
struct Outer { uint id; Inner inner; };
struct Wider { Inner inner; uint more; };
struct Several { Wider items[2]; };

StructuredBuffer<Outer> Nested; // error: would straddle 16 bytes
StructuredBuffer<Several> InAnArray; // error: would straddle 16 bytes
RWStructuredBuffer<Inner> Alone;

[numthreads(1, 1, 1)]
void main() {
    Alone[0].kind = Nested[0].id + InAnArray[0].items[1].more;
}
