// For Vulkan an enum is stored as an `int`, so its bit field shares a word with an `int` and not with a `uint`.
// It still computes as the type that it is based on.
// only: spirv
// model: 6.2
// args: -enable-16bit-types
// in: 0x21 3 4 5 0x80000000
// out: 1 2 3 4 5 1 0x40000000 0x80000000 7

enum Wide : uint { Top = 0x80000000 };
enum Narrow : uint16_t { Four = 4 };

struct Record {
    int number : 4;
    Wide wide : 4;
    uint after : 4;
    Narrow first, second;
    Wide whole;
};

StructuredBuffer<Record> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Record r = In[0];
    Out[0] = r.number;
    Out[1] = r.wide;
    Out[2] = r.after;
    Out[3] = r.first;
    Out[4] = r.second;
    Out[5] = r.whole > r.after;
    Out[6] = r.whole >> 1;
    Out[7] = r.after == 3 ? r.whole : r.after;
    switch (r.first) {
    case Four: Out[8] = 7; break;
    default: Out[8] = 8;
    }
}
