// Two resources in use cannot share a register, but an unused one claims nothing.
// only: dxil

RWBuffer<uint> Several[3] : register(u0);
RWBuffer<uint> Inside : register(u2); // error: overlaps 'Several'
RWBuffer<uint> Unused : register(u1);

[numthreads(1, 1, 1)]
void main() {
    Several[0][0] = Inside[0];
}
