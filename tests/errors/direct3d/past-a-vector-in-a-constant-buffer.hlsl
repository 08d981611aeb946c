// only: dxil

cbuffer Constants { float2 Scale; float Next; };
RWStructuredBuffer<float> Out;

[numthreads(1, 1, 1)]
void main() {
    uint index = 2;
    Out[0] = Scale[index]; // error: outside this vector in a constant buffer
}
