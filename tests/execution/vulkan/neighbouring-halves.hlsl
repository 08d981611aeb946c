// Threads that store to the two halves of one word don't undo each other.
// model: 6.2
// args: -enable-16bit-types
// out: 0x00020001 0x00040003

RWByteAddressBuffer Out : register(u0);

[numthreads(4, 1, 1)]
void main(uint index : SV_GroupIndex) {
    Out.Store<uint16_t>(2 * index, uint16_t(index + 1));
}
