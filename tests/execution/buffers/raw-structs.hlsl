// A struct in a byte-address buffer is packed tightly, so its vectors may start at any word.
// in: 4 1 2 3 4 5 6 7 8
// out: 32 1 2 3 4 50 6 7 8

ByteAddressBuffer In : register(t0);
RWByteAddressBuffer Out : register(u0);

struct Entry { uint key; uint4 body; uint3 tail; };

[numthreads(1, 1, 1)]
void main() {
    Entry entry = In.Load<Entry>(In.Load(0));
    entry.body.w *= 10;
    Out.Store(0, (uint)sizeof(Entry));
    Out.Store<Entry>(4, entry);
}
