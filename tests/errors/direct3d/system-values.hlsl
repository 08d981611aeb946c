// Each system value has its own type and indices.
// only: dxil
// shaders: ps

struct Inputs {
    float3 position : SV_Position;   // error: must be float4
    linear uint material : MATERIAL; // error: cannot be interpolated
    double weight : WEIGHT;          // error: at most 32 bits
    float2 first : TEXCOORD1;
    float2 second : texcoord1;       // error: used twice
};

float4 main(Inputs inputs) : SV_Target {
    return 0;
}
