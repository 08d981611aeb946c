// both: -T gs_6_0
struct Vertex {
    float4 position : SV_Position;
};

[maxvertexcount(2)]
void main(point Vertex input[1], inout LineStream<Vertex> stream) {
    stream.Append(input[0]);
    stream.Append((Vertex)0);
    stream.RestartStrip();
}
