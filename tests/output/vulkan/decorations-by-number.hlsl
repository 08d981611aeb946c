// only: spirv
// shaders: ps
// spirv args: -fspv-target-env=vulkan1.2
// spirv has: OpDecorate %in_var_A Centroid
// spirv has: OpDecorateString %in_var_B UserSemantic "spelled"
// spirv has: OpMemberDecorate %Pair 1 RelaxedPrecision
// spirv has: OpExecutionMode %main EarlyFragmentTests

struct Pair {
    float first;
    [[vk::ext_decorate(0)]] float second;
};
StructuredBuffer<Pair> Pairs;

[[vk::spvexecutionmode(9)]]
float main([[vk::ext_decorate(16)]] float a : A, [[vk::ext_decorate_string(5635, "spelled")]] float b : B) : SV_Target {
    return a + b + Pairs[0].second;
}
