// The README's example compiles and validates.
// parts: RTS0 DXIL
// spirv has: OpDecorate %Picture NonReadable

#include "../../examples/mandelbrot.hlsl"
