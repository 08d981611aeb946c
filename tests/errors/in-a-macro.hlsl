// An error in a macro's body is reported where the macro is used.

#define SCALED(x) ((x) * scale)

[numthreads(1, 1, 1)]
void main() {
    float a = SCALED(2); // error: scale
}
