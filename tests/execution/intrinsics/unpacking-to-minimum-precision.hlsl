// Without 16-bit types, the narrow unpacking functions give minimum-precision integers.
// model: 6.6
// in: 0x80ff7f01
// out: 1 127 -1 -128 1 127 255 128

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<int4> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Out[0] = unpack_s8s16(In[0]);
    Out[1] = unpack_u8u16(In[0]);
}
