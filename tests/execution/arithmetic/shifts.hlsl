// A shift count wraps at the width of the left operand, whose type alone decides whether the sign spreads.
// in: -64 35 1
// out: 8 -8 0x1ffffff8 8 2 8 0

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    uint bits = In[0], count = In[1], one = In[2];
    Out[0] = one << count;
    Out[1] = (int)bits >> count;
    Out[2] = bits >> (int)count;
    uint2 both = one;
    both <<= uint2(count, 33);
    Out[3] = both.x;
    Out[4] = both.y;
    uint64_t wide = (uint64_t)one << (count + 64);
    Out[5] = uint(wide >> 32);
    Out[6] = uint(wide);
}
