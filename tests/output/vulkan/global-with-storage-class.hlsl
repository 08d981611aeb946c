// A global with a storage class of its own is no member of $Globals.
// only: spirv
// args: -Od
// spirv has: OpDecorate %Smooth Binding 0
// spirv lacks: Globals

[[vk::ext_storage_class(0)]] vk::SpirvOpaqueType<26> Smooth;

[numthreads(1, 1, 1)]
void main() {}
