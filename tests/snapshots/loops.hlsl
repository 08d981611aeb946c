// both: -T cs_6_0
RWStructuredBuffer<uint> Values;

[numthreads(1, 1, 1)]
void main(uint count : SV_GroupID) {
    for (uint i = 0; i < count; i++) {
        if (Values[i] == 0)
            continue;
        if (Values[i] > 100)
            return;
        Values[i] *= 3;
    }
    Values[count] = 0;
}
