// only: spirv
// shaders: ps=main

struct Input {
    [[vk::location(0)]] double4 wide : WIDE;
    [[vk::location(1)]] float inside : INSIDE; // error: location 1 is already taken by 'WIDE'
    [[vk::location(2)]] centroid int count : COUNT; // error: an integer cannot be interpolated
    uint vertex : SV_VertexID; // error: 'SV_VertexID' cannot be
    [[vk::builtin("HelperInvocation")]] float helper : HELPER; // error: must be a bool
};

float4 main(Input input) : SV_Target {
    return input.inside;
}
