typedef vector<int, LANES> Ints;

StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);
RWByteAddressBuffer Scratch : register(u1);

Ints ramp(int first, int step) {
    Ints lanes;
    for (int i = 0; i < LANES; i++)
        lanes[i] = first + i * step;
    return lanes;
}

[numthreads(1, 1, 1)]
void main() {
    Ints slow = ramp(In[0], 1), fast = ramp(In[0], In[1]);
    Out[0] = dot(slow, fast);
    Out[1] = all(fast >= slow);
    Out[2] = any(fast < slow);
    Out[3] = max(slow, fast)[In[1]];
    Scratch.Store(0, slow + fast);
    Out[4] = Scratch.Load<Ints>(0)[LANES - 1];
    Out[5] = asint(abs((vector<float, LANES>)slow * -2.0f)[LANES - 1]);
}
