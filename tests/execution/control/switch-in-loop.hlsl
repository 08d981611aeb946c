// In a switch, break leaves the switch and continue goes on with the loop.
// in: 1 2 0 1 3 1
// out: 32 4

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

uint interpret(out uint stoppedAt) {
    uint value = 1;
    for (stoppedAt = 0; stoppedAt < 6; ++stoppedAt) {
        switch (In[stoppedAt]) {
            case 0: continue;
            case 1: value += 4; break;
            case 2:
                if (value > 5) break;
                value = 0;
                break;
        }
        if (In[stoppedAt] > 2) return value - 16;
        value *= 2;
    }
    return 0;
}

[numthreads(1, 1, 1)]
void main() {
    uint stoppedAt;
    Out[0] = interpret(stoppedAt);
    Out[1] = stoppedAt;
}
