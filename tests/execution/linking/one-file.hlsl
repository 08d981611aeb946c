// The source of the test beside this one, as one file.
// model: 6.3
// in: 3 5
// out: 27 63 8 16 1018 1026

#include "three-libraries.hlsl"
