// shaders: vs=vertex ps=pixel
// draw: 3 1
// r0: texture rgba8 256x256 0xff180c08*65536
// picture r0: ../../../docs/images/triangle.png

#include "../../../examples/triangle.hlsl"
