// both: -T ps_6_0
Texture2D<float> Textures[] : register(t0, space1);

float main(uint3 at : AT) : SV_Target {
    return Textures[NonUniformResourceIndex(at.z)][at.xy];
}
