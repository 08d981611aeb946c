// Variables that are used where their value is not yet settled.

int pair(int a, int b) { return a + b; }
int fill(out int a) { return a = 1; }

void order(int i, int list[4]) {
    i = i++; // warning: [-Wunsequenced]
    list[i] = i++; // warning: [-Wunsequenced]
    list[0] = pair(i++, i++); // warning: [-Wunsequenced]
    i = pair(i++, 1);
    i = ++i;
    list[0] = (i++, i);
    list[0] = i++ > 0 && i > 1;

    float grown = grown + 1; // warning: [-Wuninitialized]
    float3 normal = normalize(normal); // warning: [-Wuninitialized]
    int filled = fill(filled) + filled;
    int size = sizeof(size);
}

[numthreads(1, 1, 1)]
void main() {}
