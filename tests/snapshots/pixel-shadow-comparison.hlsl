// both: -T ps_6_8
Texture2DArray<float> Shadows;
SamplerComparisonState Closer;

float main(float4 at : AT) : SV_Target {
    return Shadows.SampleCmpBias(Closer, at.xyz, at.w, 1) + Shadows.GatherCmp(Closer, at.xyz, at.w).y;
}
