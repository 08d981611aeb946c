// Two instances of a geometry shader each turn a point into two separate triangles, in a layer of their own.
// shaders: vs=vertex gs=geometry ps=pixel
// topology: points
// draw: 1
// r0: layers r32u 3x1x2
// out r0: 500 0 502  510 0 512

struct Seed { uint value : SEED; };
struct Corner {
    float4 position : SV_Position;
    uint value : VALUE;
    uint layer : SV_RenderTargetArrayIndex;
};

Seed vertex() {
    Seed seed = {500};
    return seed;
}

void cover(inout TriangleStream<Corner> stream, uint column, uint value, uint layer) {
    float middle = (column - 1.0) * 2 / 3;
    const float2 offsets[] = {{-0.25, -1}, {0, 1}, {0.25, -1}};
    for (uint i = 0; i < 3; ++i) {
        Corner corner = {offsets[i] + float2(middle, 0), 0, 1, value, layer};
        stream.Append(corner);
    }
    stream.RestartStrip();
}

[instance(2)]
[maxvertexcount(6)]
void geometry(point Seed seeds[1], uint instance : SV_GSInstanceID, inout TriangleStream<Corner> stream) {
    for (uint column = 0; column < 3; column += 2) cover(stream, column, seeds[0].value + 10 * instance + column, instance);
}

uint pixel(float4 position : SV_Position, uint value : VALUE) : SV_Target { return value; }
