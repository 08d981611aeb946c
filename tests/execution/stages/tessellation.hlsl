// The hull shader's control points and patch constants reach the domain shader, which places a quad.
// shaders: vs=vertex hs=hull ds=domain ps=pixel
// patch: 4
// draw: 4
// r0: texture rg32f 2x2
// out r0: ~7.5 ~66  ~12.5 ~66  ~17.5 ~66  ~22.5 ~66

struct Control { float value : VALUE; };
struct Patch {
    float edges[4] : SV_TessFactor;
    float inside[2] : SV_InsideTessFactor;
    float total : TOTAL;
};
struct Varyings {
    float4 position : SV_Position;
    float2 values : VALUES;
};

Control vertex(uint id : SV_VertexID) {
    Control control = {id};
    return control;
}

Patch constants(InputPatch<Control, 4> before, const OutputPatch<Control, 4> after) {
    Patch patch = {2, 2, 2, 2, 2, 2, 0};
    for (uint i = 0; i < 4; ++i) patch.total += before[i].value + after[i].value;
    return patch;
}

[domain("quad")]
[partitioning("integer")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(4)]
[patchconstantfunc("constants")]
Control hull(InputPatch<Control, 4> points, uint id : SV_OutputControlPointID) {
    Control control = {points[id].value * 10};
    return control;
}

[domain("quad")]
Varyings domain(Patch patch, float2 uv : SV_DomainLocation, const OutputPatch<Control, 4> points) {
    float value = lerp(lerp(points[0].value, points[1].value, uv.x), lerp(points[2].value, points[3].value, uv.x), uv.y);
    Varyings result = {uv.x * 2 - 1, 1 - uv.y * 2, 0, 1, value, patch.total};
    return result;
}

float2 pixel(Varyings input) : SV_Target { return input.values; }
