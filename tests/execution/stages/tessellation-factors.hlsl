// With integer partitioning, factors round up. An inside factor is the scaled mean, maximum or minimum of its edges.
// shaders: vs=vertex hs=hull ds=domain ps=pixel
// patch: 1
// draw: 1
// in: 1.5 2.5 5.0 7.0
// r0: texture r32f 1x1
// out: 2.0 3.0 5.0 7.0  2.0 ~1.5  3.0 ~2.5  2.0 ~1.125
//   2.0 ~2  4.0 ~3.5  2.0 ~1.125
//   2.0 3.0 ~1.5 ~3  2.0 4.0 ~1.875 ~3.5  2.0 3.0 ~1.125 ~2.5
//   2.0 3.0

StructuredBuffer<float4> In : register(t0);
RWStructuredBuffer<float> Out : register(u0);

struct Control { float value : VALUE; };
struct Patch {
    float edges[4] : SV_TessFactor;
    float inside[2] : SV_InsideTessFactor;
};

static uint written;
void put(float2 values) {
    Out[written++] = values.x;
    Out[written++] = values.y;
}

Patch constants() {
    float4 raw = In[0], edges;
    float3 sides;
    float2 rounded, unrounded;
    ProcessQuadTessFactorsAvg(raw, 1, edges, rounded, unrounded);
    put(edges.xy);
    put(edges.zw);

    ProcessTriTessFactorsAvg(raw.xyz, 0.5, sides, rounded.x, rounded.y);
    put(rounded);
    ProcessTriTessFactorsMax(raw.xyz, 0.5, sides, rounded.x, rounded.y);
    put(rounded);
    ProcessTriTessFactorsMin(raw.xyz, 0.75, sides, rounded.x, rounded.y);
    put(rounded);

    ProcessQuadTessFactorsAvg(raw, 0.5, edges, rounded, unrounded);
    put(float2(rounded.x, unrounded.y));
    ProcessQuadTessFactorsMax(raw, 0.5, edges, rounded, unrounded);
    put(float2(rounded.x, unrounded.y));
    ProcessQuadTessFactorsMin(raw, 0.75, edges, rounded, unrounded);
    put(float2(rounded.x, unrounded.y));

    Process2DQuadTessFactorsAvg(raw, float2(0.75, 0.5), edges, rounded, unrounded);
    put(rounded);
    put(unrounded);
    Process2DQuadTessFactorsMax(raw, float2(0.75, 0.5), edges, rounded, unrounded);
    put(rounded);
    put(unrounded);
    Process2DQuadTessFactorsMin(raw, float2(0.75, 0.5), edges, rounded, unrounded);
    put(rounded);
    put(unrounded);

    ProcessIsolineTessFactors(raw.x, raw.y, rounded.x, rounded.y);
    put(rounded);
    return (Patch)1;
}

Control vertex() { return (Control)0; }

[domain("quad")]
[partitioning("integer")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(1)]
[patchconstantfunc("constants")]
Control hull(InputPatch<Control, 1> points) { return points[0]; }

[domain("quad")]
float4 domain(Patch patch, float2 uv : SV_DomainLocation, const OutputPatch<Control, 1> points) : SV_Position {
    return float4(uv, points[0].value, 1);
}

float pixel() : SV_Target { return 0; }
