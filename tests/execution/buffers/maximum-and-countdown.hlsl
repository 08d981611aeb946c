// An atomic maximum has its destination's sign, and a decrement gives the counter's new value.
// u0: -5 0
// u1: -5
// c1: 9
// out: 3 8
// out u1: -5
// out c1: 8

RWStructuredBuffer<int> Signed : register(u0);
[[vk::counter_binding(65)]] RWStructuredBuffer<uint> Unsigned : register(u1);

[numthreads(1, 1, 1)]
void main() {
    InterlockedMax(Signed[0], 3);
    InterlockedMax(Unsigned[0], 3);
    Signed[1] = Unsigned.DecrementCounter();
}
