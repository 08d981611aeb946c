// only: spirv
// shaders: ps=main

[[vk::depth_unchanged]]
float main() : SV_DepthLessEqual { // error: contradicts SV_DepthLessEqual
    vk::ext_execution_mode(8); // error: always at the upper left
    vk::ext_execution_mode(6); // error: no execution mode PixelCenterInteger
    vk::ext_execution_mode(17, 1, 1, 1); // error: only a shader with thread groups
    vk::ext_execution_mode_id(6023, 1u); // error: needs -fspv-target-env=vulkan1.1
    return 0;
}
