// A mistake in a root signature is reported at its macro.
// only: dxil
// shaders: rootsig=LAYOUT
// model: 1.1

#define LAYOUT "CBV(t0)" // error: expected a 'b' register
