// dxil: -T vs_6_0
float4 Floor;

[clipplanes(Floor)]
float4 main(float4 position : POSITION) : SV_Position {
    return position;
}
