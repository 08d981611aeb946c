// The arguments are variables, so that the optimiser computes these and not the checker.
// out: 11.0 5.0 ~0.6 ~0.8 3.0 -4.0 ~0.3 ~-0.953939 0.0 0.0 -2.0 ~-3 2.0
//   11.0 25.0 15.0 22.0 7.0 10.0 15.0 22.0 6.0 8.0 2.0 4.0 1.0 0.0

RWStructuredBuffer<float> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    float2 v = {3, 4}, up = {0, 1}, ray = {0.6, -0.8};
    float2x2 m = {1, 2, 3, 4};
    float3x3 big = {1, 2, 3, 4, 5, 6, 7, 8, 10};
    float results[] = {
        dot(v, m[0]), distance(v, 0), normalize(v), reflect(v, up), refract(ray, up, 0.5), refract(ray, up, 2),
        determinant(m), determinant(big), transpose(m)[1][0],
        mul(m, v), mul(v, m), mul(m, m), mul(2, v), mul(m, 2)[0], any(up), all(up),
    };
    for (uint i = 0; i < 27; i++) Out[i] = results[i];
}
