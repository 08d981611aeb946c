// A large array that a loop changes at constant indices, and that is then indexed dynamically, holds the last
// iteration's values, or the first ones if the loop never runs.
// in: 3 0 1 39
// out: 26 48 1 39

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

void change_and_read(uint rounds, uint first) {
    uint values[40];
    [unroll] for (uint i = 0; i < 40; ++i) values[i] = i;
    [loop] for (uint round = 0; round < rounds; ++round) {
        values[1] = 2 * values[1] + values[2] + round;
        values[39] += 3;
    }
    Out[first] = values[In[2]];
    Out[first + 1] = values[In[3]];
}

[numthreads(1, 1, 1)]
void main() {
    change_and_read(In[0], 0);
    change_and_read(In[1], 2);
}
