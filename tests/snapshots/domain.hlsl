// both: -T ds_6_0
struct Point {
    float height : HEIGHT;
};

[domain("isoline")]
float4 main(OutputPatch<Point, 2> patch, float edges[2] : SV_TessFactor, float2 at : SV_DomainLocation) : SV_Position {
    return float4(at.x, lerp(patch[0].height, patch[1].height, at.x), edges[1], 1);
}
