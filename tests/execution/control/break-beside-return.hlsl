// Each copy of an unrolled loop holds a loop that may break or return, and all of it runs within a third.
// in: 3  1 0 9  4 5 6
// out: 15 3 -1 4

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<int2> Out : register(u0);

int sum_up_to(uint limit, inout int reads) {
    int sum = 0;
    [unroll] for (uint list = 0; list < 2; list++) {
        [loop] for (uint i = 0; i < In[0]; i++) {
            uint item = In[1 + 3 * list + i];
            if (item == 0)
                break;
            reads++;
            if (item == limit)
                return sum + 10;
            sum += item;
        }
    }
    return -1;
}

[numthreads(1, 1, 1)]
void main() {
    [loop] for (uint query = 0; query < 2; query++) {
        int reads = 0;
        int sum = sum_up_to(5 + 4 * query, reads);
        Out[query] = int2(sum, reads);
    }
}
