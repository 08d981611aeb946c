// A cast moves the storage word of bit fields, where an initialiser list gives each field a value.
// in: 0x4321
// out: 1 2 0x43 0x4321 0x0912 1 0 0x4321 0x4321 0x21 3

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

struct Nibbles { uint low : 4; uint high : 4; uint rest : 24; };
struct Bytes { uint low : 8; uint high : 8; uint rest : 16; };
struct Pair { Nibbles nibbles; uint plain; };
static const Nibbles constant = (Nibbles)0x30;

[numthreads(1, 1, 1)]
void main() {
    Nibbles split = (Nibbles)In[0];
    Out[0] = split.low;
    Out[1] = split.high;
    Out[2] = split.rest;
    Out[3] = (uint)split;

    Nibbles listed = {2, 1, 9};
    Out[4] = (uint)listed;

    Nibbles one = (Nibbles)1;
    Out[5] = one.low;
    Out[6] = one.high;

    Pair pair = (Pair)In[0];
    Out[7] = (uint)pair.nibbles;
    Out[8] = pair.plain;

    Bytes bytes = (Bytes)split;
    Out[9] = bytes.low;
    Out[10] = constant.high;
}
