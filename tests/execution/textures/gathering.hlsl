// A gather gives one channel of four texels, anticlockwise from the lower left, or compares each.
// t0: texture rgba32f 2x2 1.0 10.0 100.0 -1.0  2.0 20.0 200.0 -2.0  3.0 30.0 300.0 -3.0  4.0 40.0 400.0 -4.0
// t1: texture depth 2x2 0.125 0.375 0.625 0.875
// s0: nearest wrap
// s1: nearest less
// out: 3.0 4.0 2.0 1.0  30.0 40.0 20.0 10.0  400.0 300.0 100.0 200.0  -3.0 -4.0 -2.0 -1.0
//   1.0 1.0 0.0 0.0  0.0 1.0 0.0 0.0

Texture2D<float4> Color : register(t0);
Texture2D<float> Depth : register(t1);
SamplerState Wrapping : register(s0);
SamplerComparisonState Less : register(s1);
RWStructuredBuffer<float4> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Out[0] = Color.Gather(Wrapping, 0.5);
    Out[1] = Color.GatherGreen(Wrapping, 0.5);
    Out[2] = Color.GatherBlue(Wrapping, 0.5, int2(1, 0));
    Out[3] = Color.GatherAlpha(Wrapping, 0.5);
    Out[4] = Depth.GatherCmp(Less, 0.5, 0.5);
    Out[5] = Depth.GatherCmpRed(Less, 0.5, 0.75);
}
