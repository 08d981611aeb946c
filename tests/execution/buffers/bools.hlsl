// A bool in a buffer is a word. Any word but zero reads as true, and true is written as one.
// spirv args: -fvk-use-dx-layout
// b0: 0 0x80000000 0 6
// out: 0 1 0 1 1 1 1 0

struct Toggles { bool all; bool3 each; };

ConstantBuffer<Toggles> Given : register(b0);
RWStructuredBuffer<Toggles> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Toggles copy = Given;
    Out[0] = copy;
    Out[1].all = copy.each.x == copy.each.z;
    Out[1].each = bool3(any(copy.each), (uint)copy.each.x + (uint)copy.each.z == 2, all(copy.each));
}
