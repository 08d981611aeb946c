#ifndef LIGHTING_H // warning: [-Wheader-guard]
#define LIGHTNING_H

[numthreads(1, 1, 1)]
void main() {}
#endif
