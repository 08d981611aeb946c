// After `Table::`, the length of a static member's definition is looked up in the struct.
// in: 2
// out: 30 3

StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);

static const int SIZE = 7;

struct Table {
    static const int SIZE = 3;
    static const int values[SIZE];
};

const int Table::values[SIZE] = {10, 20, 30};

[numthreads(1, 1, 1)]
void main() {
    Out[0] = Table::values[In[0]];
    Out[1] = sizeof(Table::values) / sizeof(int);
}
