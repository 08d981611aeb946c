// spirv: -T ps_6_0
struct Pushed {
    uint64_t address;
};
[[vk::push_constant]] Pushed Push;
[[vk::constant_id(3)]] const float Gain = 1.5;
[[vk::input_attachment_index(0)]] SubpassInput<float> Before;

float main() : SV_Target {
    return Gain * vk::RawBufferLoad<float>(Push.address) + Before.SubpassLoad();
}
