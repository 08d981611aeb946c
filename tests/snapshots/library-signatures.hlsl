// dxil: -T lib_6_3
RWBuffer<float> Outputs[4];

float2x2 imported(double wide, inout uint64_t count, const int pair[2]);

export float2 swapped(float2 pair, uint slot) {
    uint64_t count = 0;
    int both[2] = {slot, 1};
    Outputs[NonUniformResourceIndex(slot)][0] = imported(pair.x, count, both)._m01;
    return pair.yx;
}
