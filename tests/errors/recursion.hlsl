// Shaders have no stack.

RWBuffer<uint> Out;

uint count(uint n) { return n == 0 ? 0 : 1 + count(n - 1); } // error: recursi

[numthreads(1, 1, 1)]
void main() {
    Out[0] = count(Out[1]);
}
