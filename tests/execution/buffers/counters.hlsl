// Appending, consuming and counting move each buffer's own counter.
// u0: 0*3
// c0: 1
// u1: 10 20 30
// c1: 3
// u2: 0 0
// c2: 0
// out: 0 30 20
// out c0: 3
// out c1: 1
// out u2: 7 8
// out c2: 2

[[vk::counter_binding(64)]] AppendStructuredBuffer<uint> Sink : register(u0);
[[vk::counter_binding(65)]] ConsumeStructuredBuffer<uint> Source : register(u1);
[[vk::counter_binding(66)]] RWStructuredBuffer<uint> Slots : register(u2);

void claim(RWStructuredBuffer<uint> slots, uint value) { slots[slots.IncrementCounter()] = value; }

[numthreads(1, 1, 1)]
void main() {
    for (uint i = 0; i < 2; ++i) {
        Sink.Append(Source.Consume());
        claim(Slots, 7 + i);
    }
}
