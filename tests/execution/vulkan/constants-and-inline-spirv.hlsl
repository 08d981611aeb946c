// A specialisation constant has its default, and an inline instruction is the one that it names.
// only: spirv
// in: 0xabcd
// out: 12 0xbc

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[[vk::constant_id(3)]] const uint factor = 4;

[[vk::ext_instruction(203)]] uint extractBits(uint base, uint offset, uint count);

[numthreads(1, 1, 1)]
void main() {
    Out[0] = factor * 3;
    Out[1] = extractBits(In[0], 4, 8);
}
