// A syntax error is reported at its line.

[numthreads(1, 1, 1)]
void main() {
    int a = (1 + ; // error: expected
}
