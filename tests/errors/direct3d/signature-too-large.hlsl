// A signature has 32 registers.
// only: dxil
// shaders: vs

struct Outputs {
    float4 many[32] : MANY;
    float4 position : SV_Position; // error: does not fit
};

Outputs main() { return (Outputs)0; }
