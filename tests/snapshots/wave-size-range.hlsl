// dxil: -T cs_6_8
RWBuffer<uint> Out;

[WaveSize(16, 64, 32)]
[numthreads(64, 1, 1)]
void main() {
    Out[0] = WaveGetLaneCount();
    Barrier(Out, DEVICE_SCOPE);
}
