// The struct may suit another stage, so the entry point is blamed.
// only: dxil
// shaders: ps

struct Inputs { uint vertex : SV_VertexID; };

float4 main(Inputs inputs) : SV_Target { // error: not valid
    return inputs.vertex;
}
