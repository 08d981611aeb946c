// Loads, arithmetic, indexing, reductions and stores on a vector of 1024 lanes.
// model: 6.9
// in: 2 3
// u1: 0*1024
// out: 1076363776 1 0 11 4096 2050.0

#define LANES 1024
#include "lanes.hlsli"
