// Functions of 16-bit and 64-bit floats.
// model: 6.4
// args: -enable-16bit-types
// in: 0x3e00 2.0 3.0 1.5
// out: 1.5 109.0 7.5

ByteAddressBuffer In : register(t0);
RWStructuredBuffer<float> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    half one_and_a_half = asfloat16((uint16_t)In.Load(0));
    float2 pair = In.Load<float2>(4);
    Out[0] = one_and_a_half;
    Out[1] = dot2add((half2)pair, half2(one_and_a_half, 2), 100);
    Out[2] = (float)fma((double)pair.x, (double)pair.y, (double)one_and_a_half);
}
