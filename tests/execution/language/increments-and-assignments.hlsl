// Increments and compound assignments evaluate their target once, and yield the right value.
// in: 5
// out: 5 7 1 15 3 9 9 7

StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    int n = In[0];
    Out[0] = n++;
    Out[1] = ++n;
    int list[2] = {10, 20}, at = 0;
    list[at++] += In[0];
    Out[2] = at;
    Out[3] = list[0];
    n *= 0.5;
    Out[4] = n;
    int a, b;
    a = b = (n += 3, n + 3);
    Out[5] = a;
    Out[6] = b;
    int2 pair = int2(n, 2);
    pair.yx--;
    Out[7] = pair.x + 2 * pair.y;
}
