// An array that is filled part by part and then indexed in a loop holds what was last stored, whether that was before
// the loops, in an outer loop or in the same one.
// in: 2 3 5 3
// out: 10 6 15 16 7

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

struct Holder {
    uint rows[2][2];
};

[numthreads(1, 1, 1)]
void main() {
    uint count = In[3];
    uint before[3];
    before[0] = In[0];
    before[1] = In[1];
    before[2] = In[2];
    uint sum = 0;
    [loop] for (uint i = 0; i < count; ++i) sum += before[i];
    Out[0] = sum;

    sum = 0;
    [loop] for (uint j = 0; j < count; ++j) {
        uint inside[3];
        inside[0] = In[0];
        inside[1] = j;
        inside[2] = j + 1;
        sum += inside[j];
    }
    Out[1] = sum;

    sum = 0;
    [loop] for (uint outer = 0; outer < count; ++outer) {
        uint between[2];
        between[0] = outer;
        between[1] = outer * In[0] + 2;
        [loop] for (uint k = 0; k < count - 1; ++k) sum += between[k];
    }
    Out[2] = sum;

    Holder holder;
    holder.rows[0][0] = In[0];
    holder.rows[0][1] = In[1];
    holder.rows[1][0] = In[2];
    holder.rows[1][1] = In[0] * In[1];
    sum = 0;
    [loop] for (uint m = 0; m <= count; ++m) sum += holder.rows[m / 2][m % 2];
    Out[3] = sum;

    sum = 0;
    [loop] for (uint n = 0; n < count; ++n) {
        if (n != 1) sum += before[n];
    }
    Out[4] = sum;
}
