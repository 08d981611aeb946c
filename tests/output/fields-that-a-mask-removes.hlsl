// A buffer is unused if it gives only bits that are masked away, or only factors of a NaN.
// spirv lacks: Flags

cbuffer Flags { uint Coverage; float Scale; };
RWStructuredBuffer<uint> Out;

[numthreads(1, 1, 1)]
void main() {
    uint packed = Out[0] << 1 | (Coverage > 3 ? 1 : 0);
    Out[1] = packed & 0xfffe;
    Out[2] = asuint(Scale * asfloat(0x7fc00000));
}
