// shaders: ps=main
// model: 6.1

float4 main(float4 color : COLOR) : SV_Target {
    return GetAttributeAtVertex(color, 2); // error: must be 'nointerpolation'
}
