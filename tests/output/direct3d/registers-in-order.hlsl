// Unused resources go first. The rest take the lowest free range, with $Globals before any other constant buffer.
// only: dxil
// args: -validator-version 1.7
// part PSV0: 48  0 0 0 0 0 -1 5 0 0 1 1 1  6 24
//   2 0 0 0 13 0  2 0 1 1 13 0  3 0 2 3 10 0  3 0 1 1 10 0  4 0 0 0 11 0  9 0 0 0 12 0  4 0 0

Buffer<uint> Unused;
Buffer<uint> Pair[2];
Buffer<uint> Fixed : register(t1);
ByteAddressBuffer Raw;
cbuffer Block { uint inBlock; };
uint loose;
AppendStructuredBuffer<uint> Out;

[numthreads(1, 1, 1)]
void main() {
    Out.Append(Pair[loose][0] + Fixed[inBlock] + Raw.Load(0) + 0 * Unused[0]);
}
