// Each operation changes a word of its own, and gives the value from before.
// model: 6.6
// in: 10 -3
// out: 8 14 6 -3 12 12 -3 10 10 12 2.5
//   12 12 12

StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);
groupshared int Signed[2];
groupshared uint Words[8];
groupshared float Number;

[numthreads(1, 1, 1)]
void main() {
    uint ten = In[0], before[3];
    for (uint i = 0; i < 8; i++) Words[i] = 12;
    Signed[0] = Signed[1] = 12;
    Number = 1;
    InterlockedAnd(Words[0], ten, before[0]);
    InterlockedOr(Words[1], ten);
    InterlockedXor(Words[2], ten);
    InterlockedMin(Signed[0], In[1]);
    InterlockedMax(Signed[1], In[1]);
    InterlockedMin(Words[3], uint(In[1]));
    InterlockedMax(Words[4], uint(In[1]));
    InterlockedExchange(Words[5], ten, before[1]);
    InterlockedCompareExchange(Words[6], 12, ten, before[2]);
    InterlockedCompareStore(Words[7], 11, ten);
    float old;
    InterlockedExchange(Number, ten / 4.0, old);
    uint results[] = {
        Words[0], Words[1], Words[2], Signed[0], Signed[1], Words[3], Words[4], Words[5], Words[6], Words[7],
        asuint(Number * old), before,
    };
    for (uint j = 0; j < 14; j++) Out[j] = results[j];
}
