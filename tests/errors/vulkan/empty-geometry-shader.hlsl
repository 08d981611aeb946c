// only: spirv
// shaders: gs=main

struct Vertex { float4 position : SV_Position; };

[maxvertexcount(0)]
void main(point Vertex corner[1], inout PointStream<Vertex> stream) {} // error: [maxvertexcount] must be at least 1
