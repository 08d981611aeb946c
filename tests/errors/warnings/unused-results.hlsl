// Statements that compute a value and drop it.

#define CHECK(x) (x > 0)
Texture2D<float> Image;
RWStructuredBuffer<uint> Counted;

int plain(int a) { return a; }
[[nodiscard]] int precious(int a) { return a; }

void statements(float3 v, int a) {
    normalize(v); // warning: [-Wunused-value]
    Image.Load(0); // warning: [-Wunused-value]
    a; // warning: [-Wunused-value]
    v.x; // warning: [-Wunused-value]
    a + 1; // warning: [-Wunused-value]
    -a; // warning: [-Wunused-value]
    float2(1, 2); // warning: [-Wunused-value]
    a == 1; // warning: [-Wunused-comparison]
    for (a = 0; a < 4; a + 1) break; // warning: [-Wunused-value]
    precious(a); // warning: [-Wunused-result]
    a++, a; // warning: [-Wunused-value]

    (void)a;
    plain(a);
    CHECK(a);
    a++, 0;
    a > 0 && plain(a);
    a > 0 ? a++ : a;
    Counted.IncrementCounter();
    modf(v.x, v.y);
    WaveActiveSum(a);
}

[numthreads(1, 1, 1)]
void main() {}
