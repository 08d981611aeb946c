// The host supplies an extern variable.

extern float gain = 2; // warning: [-Wextern-initializer]

[numthreads(1, 1, 1)]
void main() {}
