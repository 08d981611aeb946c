// A component of a vector can count a loop that must be unrolled.
// in: 3
// out: 54

StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    int sum = 0;
    int2 at;
    [unroll] for (at.y = 0; at.y < 3; at.y++)
        [unroll] for (at.x = 0; at.x < 3; at.x++)
            sum += In[0] * (at.x + at.y);
    Out[0] = sum;
}
