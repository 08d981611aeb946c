// both: -T ps_6_1
float2 main(float a : A, float b : B, uint view : SV_ViewID) : SV_Target {
    return float2(a + view, b);
}
