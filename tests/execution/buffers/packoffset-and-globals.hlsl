// Members go where packoffset says, and loose uniforms form $Globals.
// spirv args: -fvk-bind-globals 0 0
// b0: 7 0 0 0 8 9 10 0
// b1: 0 1 2 3 4 5 6 7
// out: 6 7 1 7 10

RWStructuredBuffer<uint> Out : register(u0);

uint loose;
uint4 looseVector;

cbuffer Placed : register(b1) {
    uint2 late : packoffset(c1.z);
    uint early : packoffset(c0.y);
};

[numthreads(1, 1, 1)]
void main() {
    Out[0] = late.x;
    Out[1] = late.y;
    Out[2] = early;
    Out[3] = loose;
    Out[4] = looseVector.z;
}
