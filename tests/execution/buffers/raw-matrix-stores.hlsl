// A matrix in a struct is stored in its declared order.
// in: 1
// out: 1 4 2 5 3 6  1 2 3 4 5 6

struct Both {
    column_major int2x3 byColumns;
    row_major int2x3 byRows;
};
StructuredBuffer<int> In : register(t0);
RWByteAddressBuffer Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    int2x3 m = int2x3(0, 1, 2, 3, 4, 5) + In.Load(0);
    Both both = {m, m};
    Out.Store(0, both);
}
