// dispatch: 32 32
// b0: -0.65 0.0 0.0105 64
// u0: texture rgba8 256x256
// picture u0: ../../../docs/images/mandelbrot.png

#include "../../../examples/mandelbrot.hlsl"
