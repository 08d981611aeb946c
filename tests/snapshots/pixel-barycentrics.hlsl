// both: -T ps_6_1
float main(float3 weights : SV_Barycentrics, nointerpolation float value : VALUE) : SV_Target {
    return weights.y * GetAttributeAtVertex(value, 1);
}
