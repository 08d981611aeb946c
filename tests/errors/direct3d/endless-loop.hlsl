// The validator refuses a loop that nothing leaves, which may only show once its condition is folded.
// only: dxil

RWBuffer<uint> Out;
static const uint Limit = 0;

[numthreads(1, 1, 1)]
void main() {
    for (uint i = 0; Limit == 0; i++) // error: never ends
        Out[i] = i;
}
