// only: spirv

struct Constants { float scale; };
[[vk::push_constant]] Constants First;
[[vk::push_constant]] Constants Second; // error: only one block of push constants

[numthreads(1, 1, 1)]
void main() {}
