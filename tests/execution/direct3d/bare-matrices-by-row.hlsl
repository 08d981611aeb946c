// Under -Zpr, `Store` writes a bare matrix by rows unless a keyword says otherwise.
// only: dxil
// args: -Zpr
// in: 1 2 3 4 5 6
// out: 1 4 2 5 3 6  1 2 3 4 5 6

StructuredBuffer<int2x3> In : register(t0);
RWByteAddressBuffer Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    column_major int2x3 loaded = In.Load(0);
    Out.Store(0, loaded);
    Out.Store<int2x3>(24, loaded);
}
