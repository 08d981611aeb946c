// A call that no overload accepts, and one that two accept equally.

struct Ray { float t; };
void take(int x) {}
void take(uint x) {}

[numthreads(1, 1, 1)]
void main() {
    Ray ray;
    take(ray); // error: take
    take(1.5f); // error: ambiguous
}
