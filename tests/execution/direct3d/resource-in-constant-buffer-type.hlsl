// A resource in the struct of a ConstantBuffer takes no room there, and gets the next free register.
// only: dxil
// b0: 2 3 0 0
// t0: 7
// out: 17

struct Material {
    uint scale;
    StructuredBuffer<uint> values;
    uint bias;
};

ConstantBuffer<Material> material : register(b0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Out[0] = material.values[0] * material.scale + material.bias;
}
