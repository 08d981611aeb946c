// In a library, an entry point should have [shader].
// shaders: lib
// model: 6.3
// only: dxil

[numthreads(1, 1, 1)] // warning: [-Wmisplaced-attributes]
void forgotten() {}

[earlydepthstencil] // warning: add [shader("pixel")] [-Wmisplaced-attributes]
float4 implied() : SV_Target { return 0; }

[[vk::binding(1)]] Texture2D Image; // warning: [-Wignored-attributes]

[shader("vertex")]
float4 vertex() : POSITION { return 0; } // warning: [-Wdx9-deprecation]
