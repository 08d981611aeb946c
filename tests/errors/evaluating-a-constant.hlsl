// shaders: ps=main

float4 main() : SV_Target {
    float4 color = 0;
    return EvaluateAttributeCentroid(color); // error: taken directly from inputs
}
