// both: -T cs_6_6
RWStructuredBuffer<uint64_t> Words;
StructuredBuffer<double> Numbers;

[numthreads(1, 1, 1)]
void main() {
    InterlockedMin(Words[0], uint64_t(Numbers[0] / Numbers[1]) << 3);
}
