// Buffer and RWBuffer convert to and from their format, and know their length.
// t0: typed rgba32f 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0
// t3: typed rgba8 0xff0000ff
// u2: typed r32i -5 0 0
// u0: typed rgba32f 0*8
// out: 8.0 7.0 6.0 5.0 1.0 0.0 0.0 1.0
// out u2: -5 -10 23

Buffer<float4> Values : register(t0);
Buffer<float4> Colors : register(t3);
RWBuffer<float4> Out : register(u0);
RWBuffer<int> Whole : register(u2);

[numthreads(1, 1, 1)]
void main() {
    Out[0] = Values[1].wzyx;
    Out[1] = Colors.Load(0);
    Whole[1] = Whole[0] * 2;
    uint values, wholes;
    Values.GetDimensions(values);
    Whole.GetDimensions(wholes);
    Whole[2] = values * 10 + wholes;
}
