// both: -T ps_6_7 -fspv-target-env=vulkan1.3
Texture2D<float> Depth;
SamplerComparisonState Closer;

float main(float3 at : AT) : SV_Target {
    return QuadAny(at.z > 0) ? Depth.SampleCmpLevel(Closer, at.xy, at.z, 1) : 0;
}
