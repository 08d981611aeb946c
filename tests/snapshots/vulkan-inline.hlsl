// spirv: -T cs_6_0
struct Node;
typedef vk::BufferPointer<Node> Link;
struct Node {
    Link next;
    float value;
};
StructuredBuffer<Link> Heads;

[[vk::ext_instruction(6, "GLSL.std.450")]] float signOf(float value);

[numthreads(1, 1, 1)]
void main() {
    printf("%f", signOf(Heads[0].Get().next.Get().value));
}
