// A variable that a loop's condition declares is new in each round. One before a case label is in scope after it.
// in: 3
// out: 6 4 7

StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    int left = In[0], sum = 0;
    while (int now = left--) sum += now;
    Out[0] = sum;
    if (int next = In[0] + 1) Out[1] = next;
    switch (int kind = In[0]) {
        int early;
    case 3:
        early = 4;
        Out[2] = early + kind;
    }
}
