// Sizes, layers and level counts.
// spirv args: -fvk-use-dx-layout
// t0: texture r32f 8x4/3
// t1: layers r32f 2x1x5
// u1: texture r32f 3x2x6
// out: 4 2 3 2 1 5 3 2 6

Texture2D<float> Flat : register(t0);
Texture2DArray<float> Layers : register(t1);
RWTexture3D<float> Volume : register(u1);
RWStructuredBuffer<uint3> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    uint3 size;
    Flat.GetDimensions(1, size.x, size.y, size.z);
    Out[0] = size.x == 4 ? size : 0;
    float3 real;
    Layers.GetDimensions(real.x, real.y, real.z);
    Out[1] = real;
    Volume.GetDimensions(size.x, size.y, size.z);
    Out[2] = size;
}
