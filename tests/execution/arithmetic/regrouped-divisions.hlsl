// Divisions give the same values when they are merged, or replaced by a remainder.
// in: 47 5 8 2
// out: 45 2 9 1 16 64

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    uint x = In[0], y = In[1];
    uint rounded = x / y * y;
    Out[0] = rounded;
    Out[1] = x - rounded;
    Out[2] = (x + 2) - (x + 2) / (y + 5) * (y + 5);
    float a = In[2], b = In[3];
    Out[3] = round(a / b / (a - 4));
    Out[4] = round((a + 24) / ((b + 6) / (a / 2)));
    Out[5] = round((1 / (b + 2)) / (1 / (a * 32)));
}
