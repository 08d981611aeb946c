// HLSL 2016 keeps a loop that it cannot unroll.
// args: -HV 2016
// only: dxil

RWStructuredBuffer<int> Data;

[numthreads(1, 1, 1)]
void main() {
    [unroll] for (int i = 0; i < Data[0]; i++) Data[i + 1] = i; // warning: [-Wunroll]
}
