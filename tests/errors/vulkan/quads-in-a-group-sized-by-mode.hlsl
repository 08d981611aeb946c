// only: spirv
// model: 6.6
// args: -fspv-target-env=vulkan1.3

RWStructuredBuffer<float> Slopes;

[numthreads(4, 1, 1)]
void main(uint index : SV_GroupIndex) {
    vk::ext_execution_mode_id(38, 3u, 1u, 1u);
    Slopes[index] = ddx(Slopes[index]); // error: a derivative cannot be used
}
