// [WaveSize] needs Shader Model 6.6 only on the entry point, so one file can hold shaders for both.
// only: dxil
// parts: DXIL

using namespace dx;

[WaveSize(32)] [numthreads(32, 1, 1)] void newer() {}
[numthreads(32, 1, 1)] void main() { newer(); }
