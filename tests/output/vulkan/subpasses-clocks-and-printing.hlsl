// A subpass input is read, the clock has a scope, and `printf` keeps its format.
// only: spirv
// shaders: ps=pixel
// spirv has: SubpassData
// spirv has: OpImageRead
// spirv has: OpReadClockKHR %ulong %uint_3
// spirv has: OpString "took %u"

[[vk::input_attachment_index(0)]] SubpassInput<float4> Earlier;

float4 pixel() : SV_Target {
    printf("took %u", (uint)vk::ReadClock(vk::SubgroupScope));
    return Earlier.SubpassLoad();
}
