// In a library, only [shader] makes an entry point.
// shaders: lib
// model: 6.3
// only: dxil

[numthreads(1, 1, 1)] // warning: [-Wmisplaced-attributes]
void forgotten() {}

[[vk::binding(1)]] Texture2D Image; // warning: [-Wignored-attributes]

[shader("vertex")]
float4 vertex() : POSITION { return 0; } // warning: [-Wdx9-deprecation]
