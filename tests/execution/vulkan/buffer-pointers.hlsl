// A ring is walked up to a zero and changed through vk::BufferPointer.
// only: spirv
// push: &u1
// u1: &u2 3 0
// u2: &u3 4 0
// u3: &u1 0 0
// out: 7
// out u2: _ _ 8 0

struct Node;
typedef vk::BufferPointer<Node> Pointer;
struct Node { Pointer next; uint value; };

struct Constants { Pointer head; };
[[vk::push_constant]] Constants constants;
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    uint sum = 0;
    for (Pointer at = constants.head; at.Get().value != 0; at = at.Get().next) {
        sum += at.Get().value;
        at.Get().value *= 2;
    }
    Out[0] = sum;
}
