// A triangle with a colour at each corner, and no vertex buffer.
//
//     hlslc -T vs_6_0 -E vertex -Fo triangle.vs.dxil examples/triangle.hlsl
//     hlslc -T ps_6_0 -E pixel -Fo triangle.ps.dxil examples/triangle.hlsl

struct Corner {
    float4 position : SV_Position;
    float3 light : COLOR;
};

Corner vertex(uint index : SV_VertexID) {
    float angle = radians(120.0 * index);
    Corner corner = {sin(angle), cos(angle) - 0.25, 0, 1, index == uint3(0, 1, 2)};
    return corner;
}

float4 pixel(Corner corner) : SV_Target {
    return float4(pow(saturate(corner.light), 1 / 2.2), 1);
}
