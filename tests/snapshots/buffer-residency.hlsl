// dxil: -T ps_6_0
struct Item {
    float weight;
    uint2 range;
};
StructuredBuffer<Item> Items;
ByteAddressBuffer Bytes;

float main(uint index : INDEX) : SV_Target {
    uint first, second;
    float sum = Items.Load(index, first).weight + Bytes.Load(index * 4, second);
    return CheckAccessFullyMapped(first) && CheckAccessFullyMapped(second) ? sum : 0;
}
