// A string literal can be indexed, and a template takes it as an array that ends in a zero.
// in: 1
// out: 4 98 1 0

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

template <typename C, uint N> uint room(C text[N]) { return N; }
template <typename C> uint is_newline(C letter) { return letter == '\n'; }

[numthreads(1, 1, 1)]
void main() {
    Out[0] = room("abc");
    Out[1] = "abc"[In[0]];
    Out[2] = is_newline("a\n"[1]);
    Out[3] = "abc"[3];
}
