// only: spirv
// shaders: ps=main

[[vk::ext_builtin_output(22)]] static float Depth; // error: already has a variable for the built-in FragDepth

float main([[vk::builtin("PointSize")]] float size : SIZE) : SV_Depth { // error: does not give the built-in PointSize
    Depth = 0.5;
    return size;
}
