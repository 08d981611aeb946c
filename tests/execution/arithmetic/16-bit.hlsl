// Native 16-bit types wrap and round at 16 bits, and take two bytes in a buffer.
// model: 6.2
// args: -enable-16bit-types
// in: 0xffff0002 0x40003c00
// out: 1 -1 0x4200 2048 2 0x00070003

RWByteAddressBuffer Out : register(u0);
ByteAddressBuffer In : register(t0);

[numthreads(1, 1, 1)]
void main() {
    uint16_t2 whole = In.Load<uint16_t2>(0);
    half2 real = In.Load<half2>(4);
    uint16_t wrapped = whole.x + whole.y;
    Out.Store(0, uint(wrapped));
    Out.Store(4, int(asint16(whole.y)));
    Out.Store(8, uint(asuint16(real.x + real.y)));
    precise half big = real.y * 1024.0h + 0.5h;
    Out.Store(12, uint(big));
    Out.Store(16, uint(sizeof(half)));
    Out.Store<uint16_t2>(20, uint16_t2(whole.x + 1, 7));
}
