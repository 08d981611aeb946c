// As in DXC, signed and unsigned bit fields share a word for Direct3D.
// only: dxil
// out: 0xd

struct Flags {
    uint low : 1;
    int middle : 2;
    uint high : 1;
};

RWStructuredBuffer<Flags> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Flags flags = {1, -2, 1};
    Out[0] = flags;
}
