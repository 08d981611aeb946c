// Only a library that is to be linked may leave a function undefined.
// only: spirv
// shaders: lib
// model: 6.3

uint elsewhere();
RWStructuredBuffer<uint> Out;

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    Out[0] = elsewhere(); // error: 'elsewhere' is never defined
}
