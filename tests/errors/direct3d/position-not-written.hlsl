// Every component of a system value must be written, but a user's output need not be.
// only: dxil
// shaders: vs

struct Outputs { float4 position : SV_Position; float2 uv : UV; };

Outputs main() { // error: 'SV_Position' is written
    Outputs outputs;
    outputs.position.xyz = 1;
    return outputs;
}
