// Bit fields take one initialiser each, wrap within their width, and extend their sign.
// in: 0x3f -2 1000
// out: 31 -2 1000 1 -2 -64 8

StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);

struct Voxel {
    uint material : 5;
    int height : 7;
    uint light : 20;
    uint next;
};

struct Pair { uint low : 20, high : 12, more : 1; };

[numthreads(1, 1, 1)]
void main() {
    Voxel v = {In[0], In[1], In[2], 0};
    Out[0] = v.material;
    Out[1] = v.height;
    Out[2] = v.light;
    v.material += 2;
    Out[3] = v.material;
    Out[4] = v.height;
    v.height = 63;
    v.height++;
    Out[5] = v.height;
    Out[6] = sizeof(Pair);
}
