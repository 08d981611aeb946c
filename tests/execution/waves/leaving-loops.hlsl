// A wave operation runs with the lanes of its own iteration, however the loop is left and however the others repeat it.
// spirv args: -fspv-target-env=vulkan1.1
// in: 5 5 7 5
// out: 3 3 1 3  3 3 1 3  3 3 1 3  3 3 1 3  3 3 1 3  3 3 1 3  3 3 1 3  3 3 1 3

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

uint afterContinue(uint key) {
    uint count;
    for (;;) {
        if (WaveReadLaneFirst(key) != key) continue;
        count = WaveActiveCountBits(true);
        break;
    }
    return count;
}

uint besideContinue(uint key) {
    uint count;
    for (;;) {
        if (WaveReadLaneFirst(key) == key) count = WaveActiveCountBits(true);
        else continue;
        break;
    }
    return count;
}

uint beforeTwoWaysOut(uint key, uint lane) {
    uint count;
    for (;;) {
        if (WaveReadLaneFirst(key) == key) {
            count = WaveActiveCountBits(true);
            if (lane & 1) break;
            return count;
        }
    }
    return count + In[0] - 5;
}

uint inCase(uint key) {
    for (;;) {
        switch (key - WaveReadLaneFirst(key)) {
            case 0: return WaveActiveCountBits(true);
            case 100: Out[0] = 0; break;
            default: continue;
        }
    }
}

uint inInnerLoop(uint key) {
    for (;;) {
        if (WaveReadLaneFirst(key) == key) {
            for (uint tries = 0;; tries++) {
                if (tries == In[0]) return WaveActiveCountBits(true);
            }
        }
    }
}

uint afterInnerLoop(uint key) {
    uint count = 0;
    for (uint round = 0; round < In[0]; round++) {
        if (WaveReadLaneFirst(key) != key) continue;
        for (uint i = 0; i < In[0]; i++) count = max(count, WaveActiveCountBits(true));
        break;
    }
    return count;
}

uint inDoWhile(uint key) {
    uint count = 0;
    do {
        if (WaveReadLaneFirst(key) != key) continue;
        count = WaveActiveCountBits(true);
        break;
    } while (In[0] != 0);
    return count;
}

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    uint key = In[lane];
    Out[lane] = afterContinue(key);
    Out[4 + lane] = besideContinue(key);
    Out[8 + lane] = beforeTwoWaysOut(key, lane);
    Out[12 + lane] = inCase(key);
    Out[16 + lane] = inInnerLoop(key);
    Out[20 + lane] = afterInnerLoop(key);
    Out[24 + lane] = inDoWhile(key);
    for (;;) {
        if (WaveReadLaneFirst(key) == key) {
            Out[28 + lane] = WaveActiveCountBits(true);
            return;
        }
    }
}
