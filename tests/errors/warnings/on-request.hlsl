// Conversions that are common enough to be reported only on request.
// args: -Wconversion -Wdouble-promotion

void convert(float f, int i, uint u, double d) {
    i = f; // warning: [-Wfloat-conversion]
    u = i; // warning: [-Wsign-conversion]
    i = u; // warning: [-Wsign-conversion]
    u = -1; // warning: [-Wsign-conversion]
    d = f; // warning: [-Wdouble-promotion]
    i = u >> 1;
    u = 1;
    i = (int)f;
}

[numthreads(1, 1, 1)]
void main() {}
