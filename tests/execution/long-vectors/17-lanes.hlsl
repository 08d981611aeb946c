// Loads, arithmetic, indexing, reductions and stores on a vector of 17 lanes.
// model: 6.9
// in: 2 3
// u1: 0*17
// out: 5644 1 0 11 68 36.0

#define LANES 17
#include "lanes.hlsli"
