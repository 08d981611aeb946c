// both: -T hs_6_0
struct Point {
    float height : HEIGHT;
};

void factors(InputPatch<Point, 2> patch, out float edges[2] : SV_TessFactor) {
    edges[0] = 1;
    edges[1] = patch[1].height;
}

[domain("isoline")]
[partitioning("integer")]
[outputtopology("line")]
[outputcontrolpoints(2)]
[patchconstantfunc("factors")]
Point main(InputPatch<Point, 2> patch, uint id : SV_OutputControlPointID) {
    return patch[id];
}
