// Buffers can be members of a struct that is returned, copied and passed inout.
// in: 4 5 6
// out: 5 6 3

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

struct Reader {
    uint cursor;
    StructuredBuffer<uint> words;
    uint next() { return words[cursor++]; }
};
struct Copier { Reader reader; RWStructuredBuffer<uint> target; };

Copier start(uint cursor) {
    Copier copier;
    copier.reader.words = In;
    copier.reader.cursor = cursor;
    copier.target = Out;
    return copier;
}

void copyTo(inout Copier copier, uint slot) { copier.target[slot] = copier.reader.next(); }

[numthreads(1, 1, 1)]
void main() {
    Copier first = start(In[0] - 3);
    copyTo(first, 0);
    Copier second = first;
    copyTo(second, 1);
    Out[2] = second.reader.cursor;
}
