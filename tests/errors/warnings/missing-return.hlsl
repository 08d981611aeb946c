// Falling off the end is an error, unless a flag makes it a warning.
// args: -Wno-error=return-type

int sign_of(int x) {
    if (x > 0) return 1;
} // warning: [-Wreturn-type]

[numthreads(1, 1, 1)]
void main() {}
