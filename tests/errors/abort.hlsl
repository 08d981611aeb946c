// Neither target can abort a draw or a dispatch.

[numthreads(1, 1, 1)]
void main() {
    abort(); // error: 'abort' is not supported
}
