// Halves and bytes packed into words.
// model: 6.6
// in: 1.5 0xc000 0xff020180 300
// out: 0x3e00 -2.0 -128 255 0x0302012c 0x030200ff 0x0302807f 81414 16395

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    uint bytes = In[2];
    int large = In[3];
    Out[0] = f32tof16(asfloat(In[0]));
    Out[1] = asuint(f16tof32(In[1]));
    Out[2] = unpack_s8s32((int8_t4_packed)bytes).x;
    Out[3] = unpack_u8u32((uint8_t4_packed)bytes).w;
    Out[4] = pack_u8(uint4(large, 1, 2, 3));
    Out[5] = pack_clamp_u8(int4(large, -large, 2, 3));
    Out[6] = pack_clamp_s8(int4(large, -large, 2, 3));
    Out[7] = dot4add_u8packed(bytes, bytes, 0u);
    Out[8] = dot4add_i8packed(bytes, bytes, 5);
}
