// A stream that nothing is written to needs no device feature.
// only: spirv
// shaders: gs=main
// spirv has: OpEmitVertex
// spirv lacks: Stream

struct Drawn { float4 position : SV_Position; };
struct Captured { float age : AGE; };

[maxvertexcount(1)]
void main(point Drawn corner[1], inout PointStream<Drawn> drawn, inout PointStream<Captured> captured) {
    drawn.Append(corner[0]);
}
