// Takes 8x8 blocks through a cosine transform again and again, in local arrays.
// dispatch: 32
// b0: 24 0 0 0
// out: _*131072

cbuffer Settings : register(b0) { uint rounds; };
RWStructuredBuffer<float> Out : register(u0);

typedef float Block[8][8];

// Transforms the rows, and transposes.
void transform(inout Block block) {
    Block result;
    [unroll] for (uint row = 0; row < 8; ++row) {
        [unroll] for (uint wave = 0; wave < 8; ++wave) {
            float sum = 0;
            [unroll] for (uint i = 0; i < 8; ++i) sum += block[row][i] * cos((2 * i + 1) * wave * 0.19634954);
            result[wave][row] = sum * (wave == 0 ? 0.35355339 : 0.5);
        }
    }
    block = result;
}

[numthreads(64, 1, 1)]
void main(uint index : SV_DispatchThreadID) {
    Block block;
    [unroll] for (uint i = 0; i < 64; ++i) block[i / 8][i % 8] = (index * 31 + i * i) % 256 / 256.0;
    [loop] for (uint round = 0; round < 16 * rounds; ++round) transform(block);
    for (uint j = 0; j < 64; ++j) Out[64 * index + j] = block[j / 8][j % 8];
}
