// Valid, though no test device runs them: feedback, residency, sample positions, and comparing other channels.
// only: dxil
// shaders: ps=pixel
// model: 6.5

FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> Feedback : register(u1);
Texture2D<float4> Color : register(t0);
Texture2DMS<float4> Samples : register(t1);
SamplerState Linear : register(s0);
SamplerComparisonState Less : register(s1);

float4 pixel(float2 uv : UV) : SV_Target {
    Feedback.WriteSamplerFeedback(Color, Linear, uv);
    Feedback.WriteSamplerFeedbackBias(Color, Linear, uv, 1);
    Feedback.WriteSamplerFeedbackGrad(Color, Linear, uv, ddx(uv), ddy(uv));
    Feedback.WriteSamplerFeedbackLevel(Color, Linear, uv, 2);
    uint status;
    float4 color = Color.Sample(Linear, uv, int2(0, 0), 0, status);
    if (!CheckAccessFullyMapped(status))
        color = float4(Samples.GetSamplePosition(1), GetRenderTargetSamplePosition(GetRenderTargetSampleCount() - 1));
    return color + Color.GatherCmpGreen(Less, uv, 0.5) + Color.GatherCmpBlue(Less, uv, 0.5)
        + Color.GatherCmpAlpha(Less, uv, 0.5);
}
