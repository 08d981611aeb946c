// Counting and finding bits, and integer ranges.
// in: 0x00f00100 0 -8
// out: 5 8 23 -1 -1 2 0x00800f00 8 -1 0x00f00100 -8 -3

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    uint bits = In[0], zero = In[1];
    int negative = In[2];
    Out[0] = countbits(bits);
    Out[1] = firstbitlow(bits);
    Out[2] = firstbithigh(bits);
    Out[3] = firstbitlow(zero);
    Out[4] = firstbithigh(zero);
    Out[5] = firstbithigh(negative);
    Out[6] = reversebits(bits);
    Out[7] = abs(negative);
    Out[8] = sign(negative);
    Out[9] = min(bits, (uint)negative);
    Out[10] = min((int)bits, negative);
    Out[11] = clamp(negative, -3, 3);
}
