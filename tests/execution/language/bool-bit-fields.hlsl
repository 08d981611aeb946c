// Bit fields of bool share a word, in a variable and in a buffer.
// in: 5
// out: 1 0 1 0 1 1 6

struct Flags { bool first : 1; bool second : 1; bool third : 1; };

StructuredBuffer<Flags> In : register(t0);
RWByteAddressBuffer Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Flags read = In[0];
    Out.Store3(0, uint3(read.first, read.second, read.third));
    Flags made = { read.second, false, true };
    made.second = read.third;
    Out.Store3(12, uint3(made.first, made.second, made.third));
    Out.Store<Flags>(24, made);
}
