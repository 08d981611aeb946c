struct Base {
    float value;
};
struct Derived : Base {
    int more;
};

template <typename T> struct Parts;
template <typename T, int Alignment> struct Parts<vk::BufferPointer<T, Alignment> > {
    using Type = T;
    static const int Number = Alignment;
};
template <uint Opcode, typename First> struct Parts<vk::SpirvOpaqueType<Opcode, First> > {
    using Type = First;
    static const int Number = Opcode;
};
template <uint Size, uint Width> struct Parts<vk::SpirvType<22, Size, Size, vk::Literal<vk::integral_constant<uint, Width> > > > {
    static const int Number = Size + Width;
};

SAME(Parts<vk::BufferPointer<Base, 16> >::Type, Base);
HOLDS(Parts<vk::BufferPointer<Base, 16> >::Number == 16);
SAME(Parts<vk::SpirvOpaqueType<29, float2> >::Type, float2);
HOLDS(Parts<vk::SpirvOpaqueType<29, float2> >::Number == 29);
HOLDS(Parts<vk::SpirvType<22, 2, 2, vk::Literal<vk::integral_constant<uint, 16> > > >::Number == 18);
HOLDS(sizeof(vk::BufferPointer<Base>) == 8);

void pointers(vk::BufferPointer<Derived, 8> pointer, vk::SampledTexture2D<float2> texture) {
    SAME(__decltype(vk::static_pointer_cast<Base, 8>(pointer)), vk::BufferPointer<Base, 8>);
    SAME(__decltype(vk::reinterpret_pointer_cast<uint, 4>(pointer)), vk::BufferPointer<uint, 4>);
    TYPE(vk::RawBufferLoad<double>(0), double);
    TYPE(texture.Sample(0), float2);
}
