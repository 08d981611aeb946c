// An attribute that grows by one for each pixel, at the centroid, at the only sample, and at an offset in sixteenths.
// shaders: vs=vertex ps=pixel
// draw: 3
// r0: texture rgba32f 1x1
// out r0: ~0.5 ~0.5 ~0.75 ~0.125

struct Varyings {
    float4 position : SV_Position;
    float2 place : PLACE;
};

Varyings vertex(uint id : SV_VertexID) {
    float2 place = float2(id == 1 ? 2 : 0, id == 2 ? 2 : 0);
    Varyings result = {place.x * 2 - 1, 1 - place.y * 2, 0, 1, place};
    return result;
}

float4 pixel(Varyings input) : SV_Target {
    return float4(
        EvaluateAttributeCentroid(input.place).x,
        EvaluateAttributeAtSample(input.place, 0).y,
        EvaluateAttributeSnapped(input.place, int2(4, -6))
    );
}
