// only: spirv
// shaders: lib
// model: 6.3
// args: -fspv-target-env=vulkan1.3

struct Payload { float depth; };

export float twice(float x) { return 2 * x; } // error: needs -fspv-target-env=universal1.5

namespace night {
[shader("miss")] void sky(inout Payload payload) { payload.depth = 0; }
}
[shader("miss")] void sky(inout Payload payload) { payload.depth = 1; } // error: already a miss shader called 'sky'
