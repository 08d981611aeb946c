// Resources without a register take the free ones in order, around those that have one.
// t0: typed r32u 1
// t1: typed r32u 2
// t2: typed r32u 3
// u0: typed r32u 0
// out: 132

Buffer<uint> First;
Buffer<uint> Second;
Buffer<uint> Fixed : register(t1);
RWBuffer<uint> Out;

[numthreads(1, 1, 1)]
void main() {
    Out[0] = First[0] * 100 + Second[0] * 10 + Fixed[0];
}
