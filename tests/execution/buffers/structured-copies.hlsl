// Structs with arrays and nested structs are copied whole and in part, and a buffer knows its stride.
// spirv args: -fvk-use-dx-layout
// in: 1 2 3 4 5 6 7 8
// out: 1 2 3 4 5 60 7 8  1 32 3 2 1 _ _ _

struct Leaf { uint2 range; };
struct Node { uint tag; uint3 color; Leaf leaves[2]; };

StructuredBuffer<Node> In : register(t0);
RWStructuredBuffer<Node> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Node node = In[0];
    node.leaves[node.tag - 1].range.y *= 10;
    Out[0] = node;
    uint count, stride;
    In.GetDimensions(count, stride);
    Out[1].tag = count;
    Out[1].color = uint3(stride, In[0].color.yx);
    Out[1].leaves[0].range.x = Out[0].tag;
}
