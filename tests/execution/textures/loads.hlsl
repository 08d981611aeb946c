// Loads by texel, level, layer and offset from each shape of texture.
// t0: texture r32f 2x2/2 1.0 2.0 3.0 4.0 5.0
// t1: texture r32i 3 -1 -2 -3
// t2: texture r32u 1x1x2 6 7
// t3: layers r32f 1x1x2 8.0 9.0
// out: 3.0 5.0 5.0 4.0 -3.0 7.0 9.0

Texture2D<float> Flat : register(t0);
Texture1D<int> Line : register(t1);
Texture3D<uint> Volume : register(t2);
Texture2DArray<float> Layers : register(t3);
RWStructuredBuffer<float> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Out[0] = Flat[uint2(0, 1)];
    Out[1] = Flat.Load(int3(0, 0, 1));
    Out[2] = Flat.mips[1][uint2(0, 0)];
    Out[3] = Flat.Load(int3(0, 0, 0), int2(1, 1));
    Out[4] = Line[2];
    Out[5] = Volume[uint3(0, 0, 1)];
    Out[6] = Layers.Load(int4(0, 0, 1, 0));
}
