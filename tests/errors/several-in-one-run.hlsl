// Independent mistakes are all reported, and none leads to another.

struct Light { float3 color; };

[numthreads(1, 1, 1)]
void main() {
    Light light;
    float3 a = light.colour; // error: colour
    float b = missing * 2; // error: missing
    float3 c = a * b;
    float4 d = c; // error: float4
    const int e = 1;
    e = 2; // error: const
}
