// A flag that no iteration can change is a constant, so the branch on it goes, and with it the buffer.
// spirv has: OpName %Data
// spirv lacks: Unused

StructuredBuffer<uint> Unused : register(t0);
RWStructuredBuffer<uint> Data : register(u0);

[numthreads(1, 1, 1)]
void main(uint count : SV_GroupID) {
    bool detailed = false;
    uint mask = 0, mode = 1;
    for (uint i = 0; i < count; i++) {
        for (uint j = 0; j < Data[i]; j++) {
            if (detailed) detailed = Unused[j];
            mask &= Data[j];
            mode = mode * mode;
        }
        if (mask || mode != 1) Data[i] = Unused[i];
        Data[i + 1] = i;
    }
}
