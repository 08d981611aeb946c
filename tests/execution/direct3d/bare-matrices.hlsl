// `Load` reads a bare matrix by rows, although `[]` goes by columns. `Store` heeds the type of its value.
// only: dxil
// in: 1 2 3 4 5 6
// out: 2 3  1 4 2 5 3 6  1 2 3 4 5 6  2 3 4 5 6 7

StructuredBuffer<int2x3> In : register(t0);
RWByteAddressBuffer Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    int2x3 loaded = In.Load(0);
    Out.Store2(0, int2(loaded[0][1], In[0][0][1]));
    Out.Store(8, loaded);
    row_major int2x3 byKeyword = loaded;
    Out.Store(32, byKeyword);
#pragma pack_matrix(row_major)
    int2x3 byPragma = loaded;
    Out.Store(56, byPragma + 1);
}
