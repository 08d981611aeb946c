// Loads, arithmetic, indexing, reductions and stores on a vector of 5 lanes.
// model: 6.9
// in: 2 3
// u1: 0*5
// out: 190 1 0 11 20 12.0

#define LANES 5
#include "lanes.hlsli"
