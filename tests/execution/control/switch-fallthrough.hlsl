// A case runs on into the next in source order, wherever the default stands.
// in: 7 0 2 5 6 9
// out: 0x7 0x6 0x4 0x18 0x18 0x6

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

uint visited(uint key) {
    uint marks = 0;
    switch (key) {
        case 7: marks |= 1;
        default: marks |= 2;
        case 2: marks |= 4; break;
        case 5:
        case 6: marks |= 8;
        case 1: marks |= 16;
    }
    return marks;
}

[numthreads(6, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    Out[lane] = visited(In[lane]);
}
