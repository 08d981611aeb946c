// only: spirv
// args: -fspv-debug=line
// spirv has: OpLine %1 10

RWStructuredBuffer<uint> Out;

[numthreads(1, 1, 1)]
void main() {
#line 500 "elsewhere.hlsl"
    Out[0] = 1;
}
