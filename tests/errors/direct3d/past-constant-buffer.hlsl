// A constant row must be inside its buffer.
// only: dxil

cbuffer Palette { float4 colors[2]; };
RWBuffer<float4> Out;

float4 color(int index) {
    return colors[index]; // error: past the end of the constant buffer
}

[numthreads(1, 1, 1)]
void main() {
    Out[0] = color(1) + color(2);
}
