// only: spirv

[numthreads(1, 65536, 65536)]
void main() {} // error: their product
