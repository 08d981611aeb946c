// only: spirv
// model: 6.5

struct Constants { uint index; };
[[vk::push_constant]] ConstantBuffer<Constants> Pushed[2]; // error: cannot be arrays
RayQuery<RAY_FLAG_NONE> Query; // error: a global one must be 'static'

[numthreads(1, 1, 1)]
void main() {}
