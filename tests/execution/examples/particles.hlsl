// dispatch: 8
// u0: texture r32u 256x256 0xff180c08*65536
// picture u0: ../../../docs/images/particles.png

#include "../../../examples/particles.hlsl"
