// The diagnostic pragma turns a warning off, or into an error, for part of a file.

RWBuffer<float4> Values;

[numthreads(1, 1, 1)]
void main() {
    float2 a = Values[0]; // warning: truncation
#pragma dxc diagnostic push
#pragma dxc diagnostic ignored "-Wconversion"
    float2 b = Values[0];
#pragma dxc diagnostic error "-Wconversion"
    float2 c = Values[0]; // error: truncation
#pragma dxc diagnostic pop
    float2 d = Values[0]; // warning: truncation
}
