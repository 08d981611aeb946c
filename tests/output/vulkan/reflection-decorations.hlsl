// only: spirv
// spirv args: -fspv-reflect
// spirv has: OpDecorateId %Items CounterBuffer %counter_var_Items
// spirv has: UserTypeGOOGLE "rwstructuredbuffer:<float2x2>"
// spirv has: UserTypeGOOGLE "tbuffer"

RWStructuredBuffer<float2x2> Items;
tbuffer Table {
    float Scale;
};

[numthreads(1, 1, 1)]
void main() {
    Items[Items.IncrementCounter()] = Scale;
}
