// What is never set is zero: past a branch, round a loop, in a condition, and in an array that stays in memory.
// in: 0 1 2 200
// out: 0 0 3 0 5 0 9 0

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

struct Settings {
    bool traces;
    uint depth;
};

void maybe_set(uint when, out uint value) {
    if (when) value = 7;
}

[numthreads(1, 1, 1)]
void main() {
    uint chosen;
    if (In[0]) chosen = 7;
    Out[0] = chosen;

    uint given;
    maybe_set(In[0], given);
    Out[1] = given;

    uint sum;
    for (uint i = 0; i < In[2]; i++) sum += In[i + 1];
    Out[2] = sum;

    Settings settings;
    settings.depth = 4;
    Out[3] = settings.traces ? settings.depth : In[0];

    uint few[4];
    few[In[1]] = 5;
    Out[4] = few[In[1]];
    Out[5] = few[In[2]];

    uint many[300];
    many[In[1]] = 9;
    Out[6] = many[In[1]];
    Out[7] = many[In[3]];
}
