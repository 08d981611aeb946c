// both: -T ps_6_0
RasterizerOrderedTexture2D<uint> Counts;

[earlydepthstencil]
void main(float4 position : SV_Position) {
    Counts[uint2(position.xy)] += 1;
}
