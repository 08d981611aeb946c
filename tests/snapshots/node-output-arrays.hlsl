// dxil: -T lib_6_8

struct Item { uint depth; };

[Shader("node")] [NodeLaunch("thread")]
void split([MaxRecords(1)] [NodeArraySize(2)] NodeOutputArray<Item> items,
           [MaxRecords(1)] [NodeArraySize(2)] EmptyNodeOutputArray counts) {
    ThreadNodeOutputRecords<Item> item = items[1].GetThreadNodeOutputRecords(1);
    item.Get().depth = 3;
    item.OutputComplete();
    counts[0].ThreadIncrementOutputCount(1);
}
