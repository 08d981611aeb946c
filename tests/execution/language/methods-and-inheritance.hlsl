// Methods change their object, a derived struct has its base's members, and it converts to its base.
// in: 4
// out: 5 12 5 9 3

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

interface Measured { uint size(); };

struct Counter {
    uint value;
    void add(uint amount = 1) { value += amount; }
    static uint limit() { return 9; }
};

class Scaled : Counter, Measured {
    uint scale;
    uint size();
};

uint Scaled::size() { return this.value * scale + 2; }
uint read(Counter counter) { return counter.value; }

[numthreads(1, 1, 1)]
void main() {
    Scaled s;
    s.value = In[0];
    s.scale = 2;
    s.add();
    Out[0] = s.value;
    Out[1] = s.size();
    Out[2] = read(s);
    Out[3] = Counter::limit();
    Counter several[2] = {0, 0};
    several[In[0] - 3].add(3);
    Out[4] = several[1].value;
}
