// A root signature can be compiled without a shader.
// only: dxil
// shaders: rootsig=LAYOUT
// model: 1.1
// part RTS0: 2 1 24 0 48 0  1 0 36  1 0 4

#define COUNT "4"
#define LAYOUT "RootConstants(b1, num32BitConstants = " COUNT ")"
