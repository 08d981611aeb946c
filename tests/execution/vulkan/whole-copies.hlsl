// From SPIR-V 1.4 one instruction copies a struct between layouts, unless it holds what is stored in another form.
// only: spirv
// spirv args: -fspv-target-env=vulkan1.2 -fvk-use-scalar-layout
// spirv has: OpCopyLogical
// in: 1 2 3.0 4.0 5.0 6.0
// t1: 7 1 2 3 4
// out: 1 2 3.0 4.0 5.0 6.0
// out u1: 1 1 2 3 4

struct Plain {
    uint words[2];
    float2x2 turn;
};
struct Converted {
    bool flag;
    int2x2 grid;
};
StructuredBuffer<Plain> Plains : register(t0);
StructuredBuffer<Converted> Converteds : register(t1);
RWStructuredBuffer<Plain> PlainCopy : register(u0);
RWStructuredBuffer<Converted> ConvertedCopy : register(u1);
groupshared Plain SharedPlain;
groupshared Converted SharedConverted;

[numthreads(1, 1, 1)]
void main() {
    SharedPlain = Plains[0];
    SharedConverted = Converteds[0];
    GroupMemoryBarrierWithGroupSync();
    PlainCopy[0] = SharedPlain;
    ConvertedCopy[0] = SharedConverted;
}
