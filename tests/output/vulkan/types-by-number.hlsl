// A type that is spelled out has the size of the number or the vector that it is.
// only: spirv
// spirv has: OpTypeVector %ulong 2
// spirv has: OpMemberDecorate %type_ConstantBuffer_Record 1 Offset 8
// spirv has: OpMemberDecorate %type_ConstantBuffer_Record 2 Offset 16
// spirv has: OpMemberDecorate %type_ConstantBuffer_Record 3 Offset 32

#define LITERAL(value) vk::Literal<vk::integral_constant<uint, value> >
using Long = vk::SpirvOpaqueType<21, LITERAL(64), LITERAL(0)>;
using Longs = vk::SpirvOpaqueType<23, Long, LITERAL(2)>;

struct Record {
    uint first;
    Long second;
    Longs third;
    uint fourth;
};
ConstantBuffer<Record> In;
RWBuffer<uint> Out;

[numthreads(1, 1, 1)]
void main() {
    Out[0] = In.fourth;
}
