// What only some stages have is refused in the others, once it is known to run.
// only: spirv
// shaders: vs=main
// model: 6.8

struct Record { float4 offset; };
[[vk::shader_record_ext]] ConstantBuffer<Record> Hit;
[[vk::input_attachment_index(0)]] SubpassInput<float4> Previous;
groupshared uint Tally;
[[vk::ext_instruction(234)]] uint atomicAdd([[vk::ext_reference]] uint target, uint scope, uint order, uint value);

float4 main(uint scope : SCOPE) : SV_Position {
    float4 position = Hit.offset; // error: a shader record cannot be used in a vertex shader
    position += Previous.SubpassLoad(); // error: a subpass input cannot be used
    position += atomicAdd(Tally, 1, 0, 1); // error: groupshared memory cannot be used
    Barrier(UAV_MEMORY, GROUP_SYNC); // error: a barrier that waits for the group
    position += vk::ReadClock(2); // error: a clock's scope must be
    position += vk::ReadClock(scope); // error: a clock's scope must be
    return position;
}
