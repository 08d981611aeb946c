// both: -T ps_6_0
float main(centroid float a : A, nointerpolation uint b : B, noperspective float c : C, bool front : SV_IsFrontFace,
           out float depth : SV_DepthGreaterEqual) : SV_Target1 {
    depth = EvaluateAttributeAtSample(c, b);
    return front ? ddx_fine(a) : 0;
}
