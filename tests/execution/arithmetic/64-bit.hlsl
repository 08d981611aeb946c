// 64-bit integers and doubles keep the bits that 32 would lose.
// in: 0xffffffff 3
// out: 0xfffffffd 2 -1 0x55555555 1 0 0x40080000 3

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    uint64_t product = (uint64_t)In[0] * In[1];
    Out[0] = uint(product);
    Out[1] = uint(product >> 32);
    int64_t negative = (int)In[0];
    Out[2] = uint(negative >> 40);
    Out[3] = uint(product / 9);
    double fine = (double)In[0] + 1.0L;
    Out[4] = uint(fine - (double)In[0]);
    uint low, high;
    asuint((double)In[1], low, high);
    Out[5] = low;
    Out[6] = high;
    Out[7] = uint(asdouble(low, high));
}
