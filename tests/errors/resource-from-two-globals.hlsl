// A resource must be known at compile time.

RWBuffer<uint> A, B;

[numthreads(1, 1, 1)]
void main() {
    RWBuffer<uint> chosen = B;
    if (A[0]) chosen = A;
    chosen[1] = 1; // error: resource
}
